import { callsOf } from '../analysis/cost/bill.ts';
import { type LoadedSession, placeOf } from '../reading/loaded-session.ts';
import { subagentKeysOf } from '../reading/subagents.ts';
import type { Call } from '../session/events.ts';
import type { Session } from '../session/session.ts';
import { firstSightTest, forEachCall } from './index/calls.ts';
import type { IndexEntry } from './index/entry.ts';

/** What a session's own file has besides its requests: side calls, and the subagents of early clients. */
export const callsWithin = ({ sideCalls, subagents }: Session): Call[] => [
  ...sideCalls,
  ...[...subagents.values()].flatMap(({ requests }) => callsOf(requests)),
];

/** The files with a session's subagents and side calls. */
export function relatedKeysOf(loaded: LoadedSession): string[] {
  const sideCalls = loaded.harness.sideCallsOf?.(placeOf(loaded));
  return [...subagentKeysOf(loaded).map(({ key }) => key), ...(sideCalls ? [sideCalls] : [])];
}

/** Each once, however many of them repeat it. */
export function distinctCalls(entries: readonly IndexEntry[]): Call[] {
  const all = entries.map(({ calls }) => calls);
  const [isFirstSight, found]: [(call: Call) => boolean, Call[]] = [firstSightTest(all), []];
  for (const calls of all) forEachCall(calls, (call) => isFirstSight(call) && found.push({ ...call }));
  return found;
}
