import type { Request } from '../../session/request.ts';
import type { ContextOverview } from '../context.ts';
import { marginalPrices } from './bill.ts';
import { sizeAfterCompacting, summaryCost, WORTH_FREEING } from './options.ts';
import { pricesFor } from './prices-in-force.ts';

export interface Hindsight {
  /** Compact once this request has been answered. */
  after: Request;
  savedUsd: number;
  /** The later requests, up to the next compaction, that would have been smaller. */
  laterRequests: number;
}

/**
 * The pause between two turns at which one more compaction would have saved the most, had the work gone on the same.
 * Null if none would have paid, or a model has no price.
 */
export function bestCompaction({ opening: sizes, moment, inputs }: ContextOverview): Hindsight | null {
  const { policy } = inputs;
  let best: Hindsight | null = null;
  let [pricePerToken, laterRequests] = [0, 0];
  for (let request = moment.request; request?.previous; request = request.previous) {
    if (request.follows === 'compaction') {
      [pricePerToken, laterRequests] = [0, 0];
      continue;
    }
    const { previous } = request;
    const [marginal, prices] = [marginalPrices(request, inputs), pricesFor(previous, inputs)];
    if (!marginal || !prices) return null;
    const wasRead = request.cacheReadTokens >= Math.min(previous.contextTokens, request.contextTokens) / 2;
    pricePerToken += wasRead ? marginal.read : marginal.fresh;
    laterRequests++;
    const afterTokens = sizeAfterCompacting(previous.contextTokens, sizes, policy) + policy.compaction.rereadTokens;
    const freed = previous.contextTokens - afterTokens;
    if (request.prompt === null || freed < WORTH_FREEING) continue;
    const summaryUsd = summaryCost(
      previous.contextTokens,
      previous.cachedTokens ? previous.contextTokens : null,
      prices,
      policy,
    );
    const rewriteUsd = wasRead ? (afterTokens - sizes.preambleTokens) * (marginal.fresh - marginal.read) : 0;
    const savedUsd = freed * pricePerToken - summaryUsd - rewriteUsd;
    if (savedUsd > (best?.savedUsd ?? 0)) best = { after: previous, savedUsd, laterRequests };
  }
  return best;
}
