import type { Prices } from '../../models/model.ts';
import { dollars, writePrice } from '../../models/prices.ts';
import { type CacheStatus, isWarmState, nextPrices } from '../cache/status.ts';
import type { Gauge, OpeningSizes } from '../gauge.ts';
import type { Policy } from '../policy.ts';

/** What the model writes for a summary, with the notes that the client then drops. */
export const SUMMARY_TOKENS = 6000;
/** In requests: few sessions go on for longer. */
const LONGEST_PAYBACK = 500;
const MOST_CARRIED_TOKENS = 40_000;
/** Compacting is not advised where it would free less. */
export const WORTH_FREEING = 30_000;

export interface CompactionSizes extends OpeningSizes {
  afterTokens: number;
  freedTokens: number;
  /** The size after is that which followed this session's last compaction. */
  isFromLastTime: boolean;
}

export const sizeAfterCompacting = (
  tokens: number,
  { openingTokens }: OpeningSizes,
  { compaction: { carriedTokens, keptShare } }: Policy,
): number => openingTokens + carriedTokens + Math.round(Math.max(0, tokens - openingTokens) * keptShare);

export function compactionSizes(
  { moment, nextTokens, inputs: { policy } }: Gauge,
  opening: OpeningSizes,
): CompactionSizes {
  const lastTime = moment.latest?.compactedTokens ?? 0;
  // A long paste may have come with that request, and a kept share depends on the size before.
  const isFromLastTime =
    lastTime > 0 && !policy.compaction.keptShare && lastTime <= opening.openingTokens + MOST_CARRIED_TOKENS;
  const afterTokens = isFromLastTime ? lastTime : sizeAfterCompacting(nextTokens, opening, policy);
  return {
    openingTokens: Math.min(opening.openingTokens, afterTokens),
    preambleTokens: Math.min(opening.preambleTokens, afterTokens),
    afterTokens,
    freedTokens: moment.latest ? Math.max(0, nextTokens - afterTokens) : 0,
    isFromLastTime,
  };
}

/** `cached` is how much of the context the request for the summary can read; null where nothing is cached or written. */
export function summaryCost(tokens: number, cached: number | null, prices: Prices, { compaction }: Policy): number {
  if (compaction.uncachedShare)
    return dollars(tokens * compaction.uncachedShare, prices.input) + dollars(SUMMARY_TOKENS, prices.output);
  const fresh = cached === null ? prices.input : writePrice(prices, compaction.ttlSeconds);
  return (
    dollars(cached ?? 0, prices.cacheRead) +
    dollars(tokens - (cached ?? 0), fresh) +
    dollars(SUMMARY_TOKENS, prices.output)
  );
}

/** What a choice costs up to and including the next request, and then for each later one, in input. */
export interface PricedOption {
  tokens: number;
  firstUsd: number;
  eachUsd: number;
}

export interface PricedOptions {
  carryOn: PricedOption;
  compact: PricedOption;
  resumeCold: PricedOption;
  startAfresh: PricedOption;
  /** Requests after which compacting has cost less than carrying on; 0 if it does at once, null if never. */
  repaidAfter: number | null;
  /** Compacting now and coming back after the cache has expired. */
  compactThenResumeUsd: number;
}

/** Null for a model with no price. */
export function priceOptions(
  context: Gauge,
  sizes: CompactionSizes,
  cache: CacheStatus,
  now: number,
): PricedOptions | null {
  const { nextTokens } = context;
  const { openingTokens, preambleTokens, afterTokens } = sizes;
  const [prices, after] = [nextTokens, afterTokens].map((tokens) => nextPrices(context, tokens, now));
  if (!prices || !after || cache.warmUsd === null || cache.rewriteUsd === null) return null;
  const isWarm = isWarmState(cache.state);
  const resend = (tokens: number, at = after) => dollars(tokens, cache.state === 'off' ? at.input : at.cacheRead);
  const write = (tokens: number) => dollars(tokens, writePrice(after, cache.ttlSeconds));
  const rebuild = (tokens: number) =>
    isWarm ? resend(preambleTokens) + write(tokens - preambleTokens) : write(tokens);

  const { policy } = context.inputs;
  const cached = cache.state === 'off' ? null : isWarm ? cache.readableTokens : 0;
  const summaryUsd = summaryCost(nextTokens, cached, prices, policy);
  const { rereadTokens } = policy.compaction;
  const carryOn = {
    tokens: nextTokens,
    firstUsd: isWarm ? cache.warmUsd : cache.rewriteUsd,
    eachUsd: resend(nextTokens, prices),
  };
  const compact = {
    tokens: afterTokens,
    firstUsd: summaryUsd + rebuild(afterTokens + rereadTokens),
    eachUsd: resend(afterTokens + rereadTokens),
  };
  const saving = carryOn.eachUsd - compact.eachUsd;
  const outlay = compact.firstUsd - carryOn.firstUsd;
  return {
    carryOn,
    compact,
    resumeCold: { ...carryOn, firstUsd: cache.rewriteUsd },
    startAfresh: { tokens: openingTokens, firstUsd: rebuild(openingTokens), eachUsd: resend(openingTokens) },
    repaidAfter:
      saving <= 0 || outlay > saving * LONGEST_PAYBACK ? null : outlay <= 0 ? 0 : 1 + Math.ceil(outlay / saving),
    compactThenResumeUsd: summaryUsd + write(afterTokens + rereadTokens),
  };
}
