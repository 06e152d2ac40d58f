import { knownCost } from '../../analysis/cost/bill.ts';
import type { NewestRows } from '../../catalogue/newest-rows.ts';
import type { SessionRow } from '../../catalogue/session-rows.ts';
import type { RunningSessions } from '../../reading/invocation.ts';
import { roundUsd } from '../shared/rounding.ts';

function sessionJson(
  { id, harness, key, cwd, title, lastActive, figures }: SessionRow,
  running: RunningSessions,
  now: number,
) {
  const bill = figures?.bill();
  return {
    id,
    harness: harness.id,
    path: key,
    cwd,
    title: title(),
    lastActive: new Date(lastActive).toISOString(),
    tokens: figures?.tokens ?? 0,
    window: figures?.window ?? 0,
    model: figures?.model ?? null,
    measured: figures?.isMeasured ?? false,
    windowAssumed: figures?.isAssumed ?? true,
    sealed: !figures,
    zone: figures?.zone ?? null,
    cache: figures?.cacheAt(now).state ?? 'unknown',
    running: running.has(id),
    costUsd: bill ? roundUsd(knownCost(bill)) : null,
  };
}

/** The documented shape of `sessions --json`. */
export const sessionsJson = ({ rows, unreadable }: NewestRows, running: RunningSessions, now: number) => ({
  schemaVersion: 1,
  sessions: rows.map((row) => sessionJson(row, running, now)),
  unreadableFiles: unreadable,
});
