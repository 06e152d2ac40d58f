import { type Cause, extraCost } from '../analysis/cache/misses.ts';
import { usageCost } from '../analysis/cost/bill.ts';
import { type PriceKind, priceKindOf, pricesFor } from '../analysis/cost/prices-in-force.ts';
import type { Rules } from '../analysis/gauge.ts';
import { zonesFor } from '../analysis/zones.ts';
import { entryIn } from '../collections/entry-in.ts';
import type { SessionRef } from '../harnesses/harness.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { Call } from '../session/events.ts';
import { rulesReader } from './entry-gauge.ts';
import { billingOrder, rootFinder } from './family.ts';
import { firstSightTest, forEachCall } from './index/calls.ts';
import type { IndexEntry } from './index/entry.ts';
import type { Listed } from './listing.ts';
import { projectFinder } from './projects.ts';
import { readTitle } from './titles.ts';

export class Tally {
  requests = 0;
  unpricedRequests = 0;
  dumbZoneRequests = 0;
  promptTokens = 0;
  cacheReadTokens = 0;
  cacheWriteTokens = 0;
  outputTokens = 0;
  costUsd = 0;
  misses = 0;
  lostTokens = 0;
  missUsd = 0;

  add(other: Tally): void {
    for (const key of Object.keys(other) as Exclude<keyof Tally, 'add'>[]) this[key] += other[key];
  }
}

export interface SessionTally {
  id: string;
  /** Its own transcript, or else a subagent's. */
  session: SessionRef;
  title(): string;
  cwd: string | null;
  tally: Tally;
}

export interface History {
  totals: Tally;
  priceKind: PriceKind;
  /** By local date, the oldest first. */
  days: [day: string, Tally][];
  projects: [cwd: string, Tally][];
  causes: [Cause, Tally][];
  sessions: SessionTally[];
}

const tallyIn = <Key>(tallies: Map<Key, Tally>, key: Key): Tally => entryIn(tallies, key, () => new Tally());

function dayAround(time: number): { name: string; start: number; end: number } {
  const date = new Date(time);
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const name = [year, month + 1, day].map((part) => String(part).padStart(2, '0')).join('-');
  return { name, start: new Date(year, month, day).getTime(), end: new Date(year, month, day + 1).getTime() };
}

/** Adds a transcript's calls that are new and in time to its days, and their misses to their causes. */
function tallyEntry(
  { calls, windows }: IndexEntry,
  since: number,
  rules: Rules,
  isFirstSight: (call: Call) => boolean,
  { causes, pricedModels }: { causes: Map<Cause, Tally>; pricedModels: Set<string> },
): Map<string, Tally> {
  const { policy, preferences } = rules;
  const days = new Map<string, Tally>();
  const dumbFrom = windows.map((evidence) => {
    const own = preferences(evidence.setup.model);
    return zonesFor(policy.limits(evidence, own.window).modelWindow, own).dumbFrom;
  });
  let day = { name: '', start: 0, end: 0 };
  let tally = new Tally();
  forEachCall(calls, (call) => {
    const { sentAt, lostTokens, ttlSeconds } = call;
    if (sentAt < since || !isFirstSight(call)) return;
    if (sentAt < day.start || sentAt >= day.end) {
      day = dayAround(sentAt);
      tally = tallyIn(days, day.name);
    }
    const prices = pricesFor(call, rules);
    if (prices) tally.costUsd += usageCost(call, ttlSeconds, prices);
    else tally.unpricedRequests++;
    if (prices) pricedModels.add(call.model);
    tally.promptTokens += call.contextTokens;
    tally.cacheReadTokens += call.cacheReadTokens;
    tally.cacheWriteTokens += call.cacheWriteTokens;
    tally.outputTokens += call.outputTokens;
    if (call.isSideCall) return;
    tally.requests++;
    if (call.contextTokens >= (dumbFrom[call.stretch] as number)) tally.dumbZoneRequests++;
    if (!lostTokens) return;
    for (const missed of [tally, tallyIn(causes, call.cause)]) {
      missed.misses++;
      missed.lostTokens += lostTokens;
      missed.missUsd += prices ? extraCost(lostTokens, call, prices) : 0;
    }
  });
  return days;
}

const byCost = (a: Tally, b: Tally) => b.costUsd - a.costUsd || b.promptTokens - a.promptTokens;

/** A request that a fork repeats counts once, for the oldest file that has it. */
export function tallyHistory(entries: readonly [Listed, IndexEntry][], since: number, invocation: Invocation): History {
  const [totals, rulesOf] = [new Tally(), rulesReader(invocation)];
  const isFirstSight = firstSightTest(entries.map(([, entry]) => entry.calls));
  const [days, projects, causes] = [new Map<string, Tally>(), new Map<string, Tally>(), new Map<Cause, Tally>()];
  const projectOf = projectFinder(invocation.environment);
  const sessions = new Map<string, SessionTally>();
  const sums = { causes, pricedModels: new Set<string>() };
  const rootOf = rootFinder(entries.map(([, entry]) => entry));
  for (const [listed, entry] of entries.toSorted(billingOrder)) {
    const [id, cwd] = [rootOf(entry), entry.identity.startedIn];
    const name = `${listed.harness.id} ${id}`;
    const session = sessions.get(name) ?? {
      id,
      session: listed,
      title: () => readTitle(listed, entry),
      cwd,
      tally: new Tally(),
    };
    sessions.set(name, session);
    for (const [day, tally] of tallyEntry(entry, since, rulesOf(listed, entry), isFirstSight, sums)) {
      for (const sum of [totals, session.tally, tallyIn(days, day), tallyIn(projects, projectOf(session.cwd) ?? '')])
        sum.add(tally);
    }
  }
  return {
    totals,
    priceKind: priceKindOf(sums.pricedModels, invocation.preferences),
    days: [...days].sort(([a], [b]) => (a < b ? -1 : 1)),
    projects: [...projects].sort(([, a], [, b]) => byCost(a, b)),
    causes: [...causes].sort(([, a], [, b]) => b.missUsd - a.missUsd || b.lostTokens - a.lostTokens),
    sessions: [...sessions.values()]
      .filter(({ tally }) => tally.promptTokens)
      .sort((a, b) => b.tally.missUsd - a.tally.missUsd || byCost(a.tally, b.tally)),
  };
}
