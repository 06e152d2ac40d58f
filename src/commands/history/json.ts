import type { History, Tally } from '../../catalogue/history.ts';
import { roundUsd } from '../shared/rounding.ts';

const SESSIONS_LISTED = 20;

const figures = (tally: Tally) => ({
  ...tally,
  costUsd: roundUsd(tally.costUsd),
  missUsd: roundUsd(tally.missUsd),
  hitRatio: tally.promptTokens ? tally.cacheReadTokens / tally.promptTokens : null,
});

/** The documented shape of `history --json`. */
export function historyJson({ totals, days, projects, causes, sessions }: History, unreadableFiles: number) {
  return {
    schemaVersion: 1,
    totals: { sessions: sessions.length, ...figures(totals) },
    days: days.map(([day, tally]) => ({ day, ...figures(tally) })),
    projects: projects.map(([cwd, tally]) => ({ cwd: cwd || null, ...figures(tally) })),
    causes: causes.map(([cause, { misses, lostTokens, missUsd }]) => ({
      cause,
      misses,
      lostTokens,
      missUsd: roundUsd(missUsd),
    })),
    worstSessions: sessions.slice(0, SESSIONS_LISTED).map(({ id, session, cwd, tally }) => ({
      id,
      harness: session.harness.id,
      path: session.key,
      cwd,
      ...figures(tally),
    })),
    unreadableFiles,
  };
}
