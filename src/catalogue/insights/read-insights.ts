import { USUAL_GUARD_DOLLARS } from '../../analysis/advice/guard.ts';
import { priceKindOf } from '../../analysis/cost/prices-in-force.ts';
import type { Insights, SessionName } from '../../analysis/insights/insights.ts';
import { once } from '../../collections/memoize.ts';
import type { Tuning } from '../../config/tuning.ts';
import { environmentOf } from '../../harnesses/accounts.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { isInside, statIfAny } from '../../platform/files.ts';
import type { Invocation } from '../../reading/invocation.ts';
import { plural } from '../../text/format.ts';
import { shellWord } from '../../text/plain-text.ts';
import { rulesReader } from '../entry-gauge.ts';
import { billingOrder, rootFinder } from '../family.ts';
import { hereTest } from '../here-test.ts';
import type { UpdateOptions } from '../index/session-index.ts';
import { type Itemised, lastUsesOf, readItemIndex } from '../items/item-index.ts';
import { type Listing, listSessions } from '../listing.ts';
import { projectFinder } from '../projects.ts';
import { readTitle } from '../titles.ts';
import { heavyOutput } from './heavy-output.ts';
import type { Carried } from './item-costs.ts';
import { Simulations } from './simulations.ts';
import { SpendAccumulator, type TranscriptInput } from './spend-accumulator.ts';
import { joinCarried, unusedRecommendations } from './unused.ts';

const DAY_MS = 86_400_000;
/** The clock has moved on since the period was chosen. */
const GRACE_MS = 3_600_000;
export const USUAL_DAYS = 30;

export interface InsightsQuery {
  /** By default, `USUAL_DAYS` ago. */
  since?: number;
  isHereOnly: boolean;
}

/** What `setup` needs, to come to the same result. */
function flagsFor(days: number, since: number, isHereOnly: boolean): string {
  const span =
    Math.abs(days - Math.round(days)) < 0.01
      ? `${Math.round(days)}d`
      : `${new Date(since).toISOString().slice(0, 16)}Z`;
  return `${span === `${USUAL_DAYS}d` ? '' : ` --since ${span}`}${isHereOnly ? ' --here' : ''}`;
}

/** In the order in which they are billed, each with the session that it counts with. */
function inputsOf(all: readonly Itemised[], invocation: Invocation): TranscriptInput[] {
  const { environment } = invocation;
  const [rulesOf, projectOf, rootOf] = [
    rulesReader(invocation),
    projectFinder(environment),
    rootFinder(all.map(({ entry }) => entry)),
  ];
  const names = new Map<string, SessionName>();
  return all
    .toSorted((a, b) => billingOrder([a.session, a.entry], [b.session, b.entry]))
    .map(({ session, entry, withFlow }) => {
      const { harness, key } = session;
      const id = rootOf(entry);
      const name = names.get(`${harness.id} ${id}`) ?? {
        harnessId: harness.id,
        key,
        id,
        project: projectOf(entry.identity.startedIn),
        title: once(() => readTitle(session, entry)),
      };
      names.set(`${harness.id} ${id}`, name);
      const rules = rulesOf(session, entry);
      return {
        entry,
        withFlow,
        name,
        rules,
        isTunable: rules.policy.isOwn && !environmentOf(harness, environment, key).dataFolder,
      };
    });
}

/** The time before which a client has deleted its transcripts, as far as the oldest on disk agrees. 0 if none has. */
function deletedBefore(harness: Harness, { keptDays }: Tuning, listing: Listing, now: number): number {
  const oldest = listing.sessions.findLast((session) => session.harness === harness)?.stamp.modifiedAt;
  const limit = now - (keptDays ?? Infinity) * DAY_MS;
  // A day's grace, since the client cleans up only while it runs.
  return oldest !== undefined && oldest > limit - DAY_MS ? limit : 0;
}

export async function readInsights(
  invocation: Invocation,
  query: InsightsQuery,
  options?: UpdateOptions,
): Promise<Insights> {
  const { harnesses, environment, preferences, guardOver = USUAL_GUARD_DOLLARS } = invocation;
  const now = Date.now();
  const { since = now - USUAL_DAYS * DAY_MS, isHereOnly } = query;
  const flags = flagsFor((now - since) / DAY_MS, since, isHereOnly);
  const listing = listSessions(invocation);
  const tuned = new Map(
    harnesses
      .filter((harness) => listing.sessions.some((session) => session.harness === harness))
      .map((harness) => {
        const tuning = harness.tuning({ environment, preferences, isHereOnly, now });
        return [
          harness.id,
          {
            harness,
            tuning,
            simulations: new Simulations(harness, tuning, guardOver === false ? Infinity : guardOver),
          },
        ];
      }),
  );
  const cuts = [...tuned.values()]
    .map((own) => ({ ...own, time: deletedBefore(own.harness, own.tuning, listing, now) }))
    .filter(({ time }) => time > since - (now - since) + GRACE_MS);
  const earliest = cuts.length ? since : since - (now - since);
  // A short period is no ground for calling something unused.
  const index = await readItemIndex(listing, Math.min(earliest, now - USUAL_DAYS * DAY_MS), environment, options);
  const isHere = hereTest(invocation);
  const sessions = index.sessions.filter(({ entry }) => !isHereOnly || isHere(entry));
  const inputs = inputsOf(
    sessions.filter(({ session }) => session.stamp.modifiedAt >= earliest),
    invocation,
  );
  const accumulator = new SpendAccumulator(
    { since, earliest },
    environment.home,
    inputs.map(({ entry }) => entry.calls),
  );
  for (const input of inputs) {
    const conversation = accumulator.add(input);
    if (conversation && input.isTunable) tuned.get(input.name.harnessId)?.simulations.add(conversation);
  }

  const { spend, before, itemCosts } = accumulator;
  const actions = [...tuned.values()].flatMap(({ harness, tuning, simulations }) => {
    const lastUses = lastUsesOf(sessions.filter(({ session }) => session.harness === harness));
    const projects = itemCosts.carried.get(harness.id) ?? new Map<string, Map<string, Carried>>();
    const commandFor = (id: string) => `ctxtop setup ${id}${flags}`;
    const ofAll = unusedRecommendations(
      harness.id,
      () => tuning,
      { carried: joinCarried(projects.values()), lastUses },
      spend.usd,
      { where: '', commandFor },
    );
    const ofProjects = [...(isHereOnly ? [] : projects)].flatMap(([cwd, carried]) => {
      if (!statIfAny(cwd) || isInside(cwd, environment.home)) return [];
      const readTuning = () =>
        harness.tuning({ environment: { ...environment, cwd }, preferences, isHereOnly: true, now });
      const reach = {
        where: ' in one project',
        commandFor: (id: string) => `cd ${shellWord(cwd)} && ${commandFor(id)} --here`,
      };
      return unusedRecommendations(harness.id, readTuning, { carried, lastUses }, spend.usd, reach).map((action) => ({
        ...action,
        project: cwd,
      }));
    });
    return [...simulations.recommendations(spend.usd, flags), ...ofAll, ...ofProjects];
  });
  actions.push(
    ...heavyOutput(itemCosts.floods.values(), spend.usd, (id) => tuned.get(id)?.tuning.instructionFile ?? ''),
  );
  const untried = [...tuned.values()].flatMap(
    ({ tuning, simulations }) => (simulations.hasSessions && tuning.note) || [],
  );
  return {
    since,
    now,
    spend,
    before: before.requests ? before : null,
    heaviest: accumulator.heaviest(),
    actions: actions.sort((a, b) => (b.savedUsd ?? 0) - (a.savedUsd ?? 0)),
    notes: [
      ...untried,
      ...cuts.map(
        ({ harness, tuning, time }) =>
          `${harness.name} deletes transcripts after ${plural(tuning.keptDays ?? 0, 'day')}, so ${time > since + GRACE_MS ? 'the start of this period may be missing' : 'there is no whole period before to compare with'}.`,
      ),
    ],
    priceKind: priceKindOf(accumulator.pricedModels, preferences),
    unreadable: index.unreadable,
  };
}
