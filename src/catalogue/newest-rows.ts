import type { Invocation } from '../reading/invocation.ts';
import { hereTest } from './here-test.ts';
import { SessionIndex, type UpdateOptions } from './index/session-index.ts';
import { listSessions } from './listing.ts';
import { countUnreadable, type SessionRow, sessionRows } from './session-rows.ts';

export interface NewestRows {
  rows: SessionRow[];
  isCutShort: boolean;
  unreadable: number;
}

/** The sessions that were active last. Only as many are read as it takes to be sure which those are. */
export async function newestRows(
  invocation: Invocation,
  { limit, isHereOnly, needsCosts = true }: { limit: number; isHereOnly: boolean; needsCosts?: boolean },
  options?: UpdateOptions,
): Promise<NewestRows> {
  const listing = listSessions(invocation);
  const index = new SessionIndex(invocation.environment);
  const isHere = hereTest(invocation);
  const { sessions } = listing;
  let [count, rows]: [number, SessionRow[]] = [0, []];
  // No session was active after it was last written, so older ones cannot make the list.
  while (count < sessions.length && (rows[limit - 1]?.lastActive ?? -1) < (sessions[count]?.stamp.modifiedAt ?? 0)) {
    count = Math.min(sessions.length, count * 2 || limit + 1);
    await index.update(sessions.slice(0, count), 'sizes', options);
    rows = sessionRows(sessions, index, invocation, isHereOnly ? isHere : undefined).sort(
      (a, b) => b.lastActive - a.lastActive,
    );
  }
  const isCutShort = rows.length > limit || count < sessions.length;
  rows = rows.slice(0, limit);
  // Their subagents may have ended long before they did, but not before they began.
  const since = rows.reduce((earliest, row) => Math.min(earliest, row.startedAt || row.lastActive), Infinity);
  await index.update(
    sessions.slice(count).filter(({ stamp }) => needsCosts && stamp.modifiedAt >= since),
    'calls',
    options,
  );
  index.sweep(listing);
  return { rows, isCutShort, unreadable: countUnreadable(listing, index) };
}
