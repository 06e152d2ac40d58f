import { isRunningState } from '../analysis/activity.ts';
import { type Invocation, runningSessions } from '../reading/invocation.ts';
import { hereTest } from './here-test.ts';
import { SessionIndex, type UpdateOptions } from './index/session-index.ts';
import { listSessions, mayBeRunning } from './listing.ts';
import { countUnreadable, type SessionRow, sessionRows } from './session-rows.ts';

export const SESSION_ORDERS = {
  active: (row: SessionRow) => row.lastActive,
  cost: (row: SessionRow) => row.figures?.bill().usd ?? 0,
  size: (row: SessionRow) => row.figures?.tokens ?? 0,
};

export interface RowQuery {
  limit: number;
  order: keyof typeof SESSION_ORDERS;
  isHereOnly: boolean;
  isRunningOnly: boolean;
}

export interface FoundRows {
  rows: SessionRow[];
  isCutShort: boolean;
  unreadable: number;
}

/** Only as many sessions are read as it takes to be sure which come first. */
export async function findRows(invocation: Invocation, query: RowQuery, options?: UpdateOptions): Promise<FoundRows> {
  const { limit, order, isHereOnly, isRunningOnly } = query;
  const listing = listSessions(invocation);
  const index = new SessionIndex(invocation.environment);
  const [running, isHere] = [runningSessions(invocation), isHereOnly ? hereTest(invocation) : undefined];
  const sessions = isRunningOnly ? listing.sessions.filter(mayBeRunning(running)) : listing.sessions;
  const rankOf = SESSION_ORDERS[order];
  let [count, rows]: [number, SessionRow[]] = [0, []];
  // No session was active after it was last written, so older ones cannot make the list.
  while (count < sessions.length && (rows[limit - 1]?.lastActive ?? -1) < (sessions[count]?.stamp.modifiedAt ?? 0)) {
    count = Math.min(sessions.length, order === 'active' && !isRunningOnly ? count * 2 || limit + 1 : Infinity);
    await index.update(sessions.slice(0, count), 'sizes', options);
    rows = sessionRows(listing.sessions, index, invocation, running, isHere)
      .filter(({ activity }) => !isRunningOnly || isRunningState(activity))
      .sort((a, b) => b.lastActive - a.lastActive);
  }
  // Their subagents may have ended long before they did, but not before they began.
  const since = rows
    .slice(0, order === 'active' ? limit : undefined)
    .reduce((earliest, row) => Math.min(earliest, row.startedAt || row.lastActive), Infinity);
  await index.update(
    listing.sessions.filter(({ stamp }) => stamp.modifiedAt >= since),
    'calls',
    options,
  );
  index.sweep(listing);
  return {
    rows: rows.sort((a, b) => rankOf(b) - rankOf(a)).slice(0, limit),
    isCutShort: rows.length > limit || count < sessions.length,
    unreadable: countUnreadable(listing, index),
  };
}
