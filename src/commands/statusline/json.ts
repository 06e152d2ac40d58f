import { type Situation, verdictsOn } from '../../analysis/advice/rules.ts';
import type { Limit } from '../../analysis/plan-limits.ts';
import { isoTime } from '../../text/format.ts';
import { limitsJson } from '../shared/limits-json.ts';

/** The documented shape of `statusline --json`. */
export function statusJson(situation: Situation, limits: readonly Limit[]) {
  const { context, cache } = situation;
  return {
    schemaVersion: 1,
    tokens: context.tokens,
    pendingTokens: context.pendingTokens,
    measured: context.isMeasured,
    window: context.window,
    zone: context.zone,
    cache: { state: cache.state, expiresAt: isoTime(cache.expiresAt) },
    limits: limitsJson(limits),
    advice: verdictsOn(situation).map(({ id }) => id),
  };
}
