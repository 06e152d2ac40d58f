import type { CacheRule, CacheRules } from '../../analysis/policy.ts';
import { memoizeByText } from '../../collections/memoize.ts';

/** Of real requests, 12% missed after 5 to 10 idle minutes, 37% after 10 to 30, and 63% or more after that. */
const OPENAI_IDLE_RISK = { from: 300, medium: 600, high: 1800 };

export const ANTHROPIC_CACHE: CacheRule = { missTokens: 2000, missShare: 0.05, untieredRisk: OPENAI_IDLE_RISK };

export const OPENAI_CACHE: CacheRule = {
  missTokens: 1024,
  missShare: 0.5,
  idleRisk: OPENAI_IDLE_RISK,
  hasOneOffMisses: true,
};

/** Of real requests to a Pro model, 10% missed after 1 to 5 idle minutes, 28% after 5 to 10, and over half later. */
export const GEMINI_CACHE: CacheRule = {
  missTokens: 4096,
  missShare: 0.5,
  idleRisk: { from: 300, medium: 300, high: 600 },
  missesByItself: true,
};

/** Nothing is known of how long it lasts, so its state is not given. */
export const OTHER_CACHE: CacheRule = { missTokens: 1024, missShare: 0.5, missesByItself: true };

/** For a harness that talks to many providers. Whoever serves a vendor's model, the cache is that vendor's. */
export const vendorCache: CacheRules = memoizeByText((model) => {
  if (model.includes('claude')) return ANTHROPIC_CACHE;
  if (/(^|\/)(gpt-\d|codex|o\d)/.test(model)) return OPENAI_CACHE;
  return model.includes('gemini') ? GEMINI_CACHE : OTHER_CACHE;
});
