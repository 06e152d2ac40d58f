import type { Usage } from '../../session/events.ts';
import { usageCost } from '../cost/bill.ts';
import { sizeAfterCompacting, summaryCost, WORTH_FREEING } from '../cost/options.ts';
import type { PricedCall, PricedConversation, Saving } from './priced-call.ts';

/** The same request with so many tokens fewer, which come out of what it read first. */
function shrunk(call: PricedCall, tokens: number): Usage {
  const fromRead = Math.min(tokens, call.cacheReadTokens);
  const cacheWriteTokens = Math.max(0, call.cacheWriteTokens - (tokens - fromRead));
  return withFigures(call, call.contextTokens - tokens, call.cacheReadTokens - fromRead, cacheWriteTokens);
}

function withFigures(
  call: PricedCall,
  contextTokens: number,
  cacheReadTokens: number,
  cacheWriteTokens: number,
): Usage {
  const { model, outputTokens, webSearches } = call;
  const hourWriteTokens = call.hourWriteTokens ? cacheWriteTokens : 0;
  return { model, contextTokens, cacheReadTokens, cacheWriteTokens, hourWriteTokens, outputTokens, webSearches };
}

/**
 * What it would have saved to compact before each request that `isDue`, had the work gone on the same. Each compaction
 * pays for its summary, a new cache and files read again. The session's own compactions stay where they were.
 */
export function replayCompacting(
  { calls, opening, policy, pricesAt }: PricedConversation,
  isDue: (call: PricedCall, tokens: number) => boolean,
): Saving {
  const saving = { usd: 0, times: 0 };
  let [removed, smallest] = [0, 0];
  for (const call of calls) {
    // After a rewind there is less to have removed.
    removed = call.followsCompaction ? 0 : Math.min(removed, Math.max(0, call.contextTokens - smallest));
    const tokens = call.contextTokens - removed;
    const after = sizeAfterCompacting(tokens, opening, policy) + policy.compaction.rereadTokens;
    const isCompacting = !call.followsCompaction && tokens - after >= WORTH_FREEING && isDue(call, tokens);
    if (!isCompacting && !removed) continue;
    let usage = shrunk(call, removed);
    if (isCompacting) {
      const isCaching = call.cacheReadTokens + call.cacheWriteTokens > 0;
      saving.usd -= summaryCost(tokens, isCaching ? usage.cacheReadTokens : null, pricesAt(call, tokens), policy);
      saving.times++;
      const read = Math.min(call.cacheReadTokens, opening.preambleTokens);
      usage = withFigures(call, after, read, call.cacheWriteTokens ? after - read : 0);
      [removed, smallest] = [call.contextTokens - after, after];
    }
    saving.usd += call.usd - usageCost(usage, call.ttlSeconds, pricesAt(call, usage.contextTokens));
  }
  return saving;
}

export const TIER_SECONDS = { '5m': 300, '1h': 3600 } as const;
export type Tier = keyof typeof TIER_SECONDS;

/** What the other tier would have saved on the requests that used this one. `times` counts the pauses that lie between the two. */
export function replayOtherTier({ calls }: PricedConversation, tier: Tier): Saving {
  const saving = { usd: 0, times: 0 };
  const otherSeconds = TIER_SECONDS[tier === '5m' ? '1h' : '5m'];
  calls.forEach((call, index) => {
    if (call.ttlSeconds !== TIER_SECONDS[tier]) return;
    const pause = (call.sentAt - (calls[index - 1]?.sentAt ?? call.sentAt)) / 1000;
    const isBetween = pause > TIER_SECONDS['5m'] && pause <= TIER_SECONDS['1h'];
    const regained = tier === '5m' && call.hadExpired ? Math.min(call.lostTokens, call.cacheWriteTokens) : 0;
    const moved = !isBetween ? 0 : tier === '5m' ? regained : -call.cacheReadTokens;
    const write = call.cacheWriteTokens - moved;
    const usage = {
      ...withFigures(call, call.contextTokens, call.cacheReadTokens + moved, write),
      hourWriteTokens: tier === '5m' ? write : 0,
    };
    saving.usd += call.usd - usageCost(usage, otherSeconds, call.prices);
    saving.times += Number(moved !== 0);
  });
  return saving;
}
