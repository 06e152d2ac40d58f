import { type Situation, verdictsOn } from '../../analysis/advice/rules.ts';

/** The documented shape of `statusline --json`. */
export function statusJson(situation: Situation) {
  const { context, cache } = situation;
  return {
    schemaVersion: 1,
    tokens: context.tokens,
    pendingTokens: context.pendingTokens,
    measured: context.isMeasured,
    window: context.window,
    zone: context.zone,
    cache: { state: cache.state, expiresAt: cache.expiresAt === null ? null : new Date(cache.expiresAt).toISOString() },
    advice: verdictsOn(situation).map(({ id }) => id),
  };
}
