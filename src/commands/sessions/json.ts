import { isRunningState } from '../../analysis/activity.ts';
import { knownCost } from '../../analysis/cost/bill.ts';
import type { FoundRows } from '../../catalogue/find-rows.ts';
import type { SessionRow } from '../../catalogue/session-rows.ts';
import { isoTime } from '../../text/format.ts';
import { roundUsd } from '../shared/rounding.ts';

function sessionJson(row: SessionRow, now: number) {
  const { id, harness, key, cwd, project, branch, activity, title, lastActive, figures } = row;
  const bill = figures?.bill();
  return {
    id,
    harness: harness.id,
    path: key,
    cwd,
    project,
    branch,
    title: title(),
    lastActive: isoTime(lastActive),
    tokens: figures?.tokens ?? 0,
    window: figures?.window ?? 0,
    model: figures?.model ?? null,
    measured: figures?.isMeasured ?? false,
    windowAssumed: figures?.isAssumed ?? true,
    sealed: !figures,
    zone: figures?.zone ?? null,
    cache: figures?.cacheAt(now).state ?? 'unknown',
    running: isRunningState(activity),
    state: activity && activity.state !== 'open' ? activity.state : null,
    waitingFor: activity?.waitingFor || null,
    costUsd: bill ? roundUsd(knownCost(bill)) : null,
  };
}

/** The documented shape of `sessions --json`. */
export const sessionsJson = ({ rows, unreadable }: FoundRows, now: number) => ({
  schemaVersion: 1,
  sessions: rows.map((row) => sessionJson(row, now)),
  unreadableFiles: unreadable,
});
