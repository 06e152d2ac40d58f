import { type Activity, activityOf, ENDED, isRunningState, unlistedActivity } from '../analysis/activity.ts';
import { type CacheClock, cacheStatus } from '../analysis/cache/status.ts';
import { addToBill, type Bill } from '../analysis/cost/bill.ts';
import type { Pricing } from '../analysis/cost/prices-in-force.ts';
import type { Gauge } from '../analysis/gauge.ts';
import { groupBy } from '../collections/group-by.ts';
import { once } from '../collections/memoize.ts';
import { statIfAny } from '../platform/files.ts';
import { branchIn } from '../platform/repository.ts';
import type { Invocation, RunningSessions } from '../reading/invocation.ts';
import { gaugeOf, rulesReader } from './entry-gauge.ts';
import { rootFinder } from './family.ts';
import { firstSightTest, forEachCall } from './index/calls.ts';
import type { IndexEntry } from './index/entry.ts';
import type { SessionIndex } from './index/session-index.ts';
import type { Listed, Listing } from './listing.ts';
import { projectFinder } from './projects.ts';
import { readTitle } from './titles.ts';

export interface RowFigures
  extends Pick<Gauge, 'tokens' | 'isMeasured' | 'window' | 'isAssumed' | 'zone' | 'fadingFrom' | 'dumbFrom'> {
  model: string | null;
  cacheAt(now: number): CacheClock;
  /** With its subagents. */
  bill(): Bill;
}

export interface SessionRow {
  id: string;
  key: string;
  harness: { id: string; name: string };
  cwd: string | null;
  /** The main checkout of its repository, or else its folder. */
  project: string | null;
  branch: string | null;
  /** Null where the harness does not say whether it is running. */
  activity: Activity | null;
  title(): string;
  startedAt: number;
  lastActive: number;
  /** Null if it cannot be opened. */
  figures: RowFigures | null;
}

function billOf(entries: readonly IndexEntry[], pricing: Pricing): Bill {
  const bill = { usd: 0, unpricedRequests: 0 };
  const all = entries.map(({ calls }) => calls);
  const isFirstSight = firstSightTest(all);
  for (const calls of all) forEachCall(calls, (call) => isFirstSight(call) && addToBill(bill, call, pricing));
  return bill;
}

export function figuresOf(gauge: Gauge, bill: () => Bill): RowFigures {
  const { tokens, isMeasured, window, isAssumed, zone, fadingFrom, dumbFrom } = gauge;
  const { model } = gauge.moment.evidence.setup;
  const cacheAt = (now: number) => cacheStatus(gauge, now);
  return { tokens, isMeasured, window, isAssumed, zone, fadingFrom, dumbFrom, model, cacheAt, bill: once(bill) };
}

const titles = new WeakMap<IndexEntry, () => string>();

/** A row for each of these that has a conversation of its own, as far as the index has them, with today's settings. */
export function sessionRows(
  sessions: readonly Listed[],
  index: SessionIndex,
  invocation: Invocation,
  running: RunningSessions,
  isWanted?: (entry: IndexEntry) => boolean,
): SessionRow[] {
  const { environment } = invocation;
  const [rulesOf, projectOf] = [rulesReader(invocation), projectFinder(environment)];
  const subagents = once(() => {
    const entries = sessions.flatMap((session) => (session.kind !== 'superseded' && index.get(session)) || []);
    return new Map(
      groupBy(
        entries.filter(({ identity }) => identity.parentId),
        rootFinder(entries),
      ),
    );
  });
  const rows = sessions.flatMap((session): SessionRow[] => {
    const { harness, key, kind, stamp } = session;
    if (kind !== 'session') return [];
    const unsupported = harness.unsupported?.(key);
    if (unsupported && !isWanted) {
      const [title, time] = [() => `Cannot be opened: ${unsupported.reason}`, stamp.modifiedAt];
      return [
        {
          id: unsupported.id,
          key,
          harness,
          cwd: null,
          project: null,
          branch: null,
          activity: null,
          title,
          startedAt: time,
          lastActive: time,
          figures: null,
        },
      ];
    }
    const entry = index.get(session);
    if (!entry?.isConversation || isWanted?.(entry) === false) return [];
    const gauge = gaugeOf(session, entry, rulesOf(session, entry));
    if (!gauge?.tokens) return [];
    const { id, cwd } = entry.identity;
    const title = titles.get(entry) ?? once(() => readTitle(session, entry));
    titles.set(entry, title);
    const figures = figuresOf(gauge, () => billOf([entry, ...(subagents().get(id) ?? [])], gauge.inputs));
    const process = running.get(harness.id)?.get(id);
    // The list of running sessions knows nothing of one that an app keeps in a folder of its own.
    const hasEnded = running.has(harness.id) && gauge.inputs.policy.isOwn;
    const unlisted = hasEnded ? ENDED : unlistedActivity(entry.standing, Date.now());
    const activity = process ? activityOf(process, entry.standing.turn) : unlisted;
    const branch =
      isRunningState(activity) && cwd && statIfAny(cwd) ? branchIn(cwd, environment.home) : entry.identity.branch;
    return [
      {
        id,
        key,
        harness,
        cwd,
        project: projectOf(cwd),
        branch,
        activity,
        title,
        startedAt: entry.startedAt,
        lastActive: entry.lastActive,
        figures,
      },
    ];
  });
  // A session that was copied or moved is shown where it went on.
  const latestLast = rows.toReversed().sort((a, b) => a.lastActive - b.lastActive);
  const kept = new Set(new Map(latestLast.map((row) => [`${row.harness.id} ${row.id}`, row])).values());
  return rows.filter((row) => kept.has(row));
}

/** One that cannot be opened for a known reason has a row, and is not counted. */
export const countUnreadable = ({ sessions, unreadable }: Listing, index: SessionIndex): number =>
  unreadable +
  sessions.filter((session) => index.isUnreadable(session) && !session.harness.unsupported?.(session.key)).length;
