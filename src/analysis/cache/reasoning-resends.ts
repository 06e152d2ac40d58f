import { memoize } from '../../collections/memoize.ts';
import { resolveModel } from '../../models/resolve.ts';
import { formatDollars, formatRough, plural } from '../../text/format.ts';
import { pricesFor } from '../cost/prices-in-force.ts';
import type { Gauge } from '../gauge.ts';
import { extraCost } from './misses.ts';

/** What a model's dropping of its reasoning has cost, in a sentence. It is by design, so it is no miss. */
export const reasoningResendsOf = memoize(({ requests, inputs }: Gauge): string | null => {
  let [count, tokens, usd] = [0, 0, 0];
  for (const request of requests) {
    const { previous, follows, intactTokens, contextTokens, cacheReadTokens, model } = request;
    if (!previous || follows || intactTokens === undefined || !resolveModel(model).dropsThinking) continue;
    const resent = Math.min(previous.cachedTokens, contextTokens) - Math.max(intactTokens, cacheReadTokens);
    if (resent < inputs.policy.cache(model).missTokens || request.turn === previous.turn) continue;
    const prices = pricesFor(request, inputs);
    [count, tokens, usd] = [count + 1, tokens + resent, usd + (prices ? extraCost(resent, request, prices) : NaN)];
  }
  const cost = usd ? ` for ${formatDollars(usd)} extra` : '';
  return count
    ? `Not misses: ${plural(count, 'new prompt')} sent ${formatRough(tokens)} again${cost}, because this model drops its earlier reasoning.`
    : null;
});
