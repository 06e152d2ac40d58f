import type { Insights, PeriodSpend } from '../../analysis/insights/insights.ts';
import { largestFirst } from '../../collections/sums.ts';
import { isoTime } from '../../text/format.ts';
import { roundUsd } from '../shared/rounding.ts';

const spendJson = ({ usd, sessions, requests, unpricedRequests, byId, byModel, subagentUsd }: PeriodSpend) => ({
  costUsd: roundUsd(usd),
  sessions,
  requests,
  unpricedRequests,
  subagentUsd: roundUsd(subagentUsd),
  spend: largestFirst(byId).map(([id, own]) => ({ id, usd: roundUsd(own) })),
  models: largestFirst(byModel).map(([model, own]) => ({ model, usd: roundUsd(own) })),
});

/** The documented shape of `insights --json`. */
export const insightsJson = ({ since, spend, before, heaviest, actions, notes, unreadable }: Insights) => ({
  schemaVersion: 1,
  since: isoTime(since),
  ...spendJson(spend),
  before: before && spendJson(before),
  heaviest: heaviest
    .toSorted((a, b) => b.usd - a.usd)
    .map(({ kind, label, sessions, tokens, usd }) => ({
      kind,
      label,
      sessions: sessions.size,
      tokens: Math.round(tokens),
      usd: roundUsd(usd),
    })),
  actions: actions.map(({ harnessId, savedUsd, ...action }) => ({
    ...action,
    harness: harnessId,
    savedUsd: roundUsd(savedUsd),
  })),
  notes,
  unreadableFiles: unreadable,
});
