import { usageCost } from '../../analysis/cost/bill.ts';
import { pricesAtLevel } from '../../models/prices.ts';
import { resolveModel } from '../../models/resolve.ts';
import type { Call } from '../../session/events.ts';
import { apportion } from '../../session/ledger/entries.ts';
import { digestOf } from '../../text/digest.ts';
import { toLabel } from '../../text/plain-text.ts';
import { ANTHROPIC_CACHE, vendorCache } from './cache-rules.ts';

/** One call's figures, as a harness that talks to many providers records them. */
export interface ProviderUsage {
  provider: string;
  model: string;
  /** With what was read from the cache, and written to it. */
  promptTokens: number;
  readTokens: number;
  writeTokens: number;
  hourWriteTokens?: number;
  /** How long the cache lasts, where that is on record. */
  ttlSeconds?: number;
  /** With the thinking. */
  outputTokens: number;
  /** 0 where the provider does not count it apart. */
  thinkingTokens?: number;
  usd?: unknown;
}

/** A model that the table lacks goes by its provider too: only that says what it is and what it costs. */
export function modelIdOf(provider: string, name: string): string {
  const id = toLabel(name);
  return id && provider && resolveModel(id).window === null ? `${toLabel(provider)}/${id}` : id;
}

/** As the provider's own catalogue has it. */
export const nameAtProvider = (provider: string, id: string): string =>
  id.startsWith(`${provider}/`) && resolveModel(id).window === null ? id.slice(provider.length + 1) : id;

/** Of a model that the table lacks. */
export function splitModelId(id: string): [provider: string, name: string] {
  const [provider = '', ...name] = id.split('/');
  return [provider, name.join('/')];
}

export const GITHUB = 'github-copilot';
export const USAGE_SUMS = ['promptTokens', 'readTokens', 'writeTokens', 'outputTokens'] as const;
/** Far more than one total ever stands for. */
const MOST_CALLS = 10_000;

/** A total as so many equal calls, so that none is priced as one long prompt. */
export function splitIntoCalls(total: ProviderUsage, count: number): ProviderUsage[] {
  const weights = Array<number>(Math.min(count, MOST_CALLS)).fill(1);
  const shares = USAGE_SUMS.map((name) => [name, apportion(total[name], weights)] as const);
  return weights.map((_, call) => ({
    ...total,
    ...Object.fromEntries(shares.map(([name, own]) => [name, own[call]])),
  }));
}

const LEVEL_ONE = pricesAtLevel(1);
const HIGHEST_CALL_USD = 10_000;

export function callOf(usage: ProviderUsage, id: string, sentAt: number): Call {
  const { provider, promptTokens: contextTokens, outputTokens, usd } = usage;
  const model = modelIdOf(provider, usage.model);
  const cacheReadTokens = Math.min(contextTokens, usage.readTokens);
  const cacheWriteTokens = Math.min(contextTokens - cacheReadTokens, usage.writeTokens);
  const hourWriteTokens = Math.min(cacheWriteTokens, usage.hourWriteTokens ?? 0);
  // GitHub's service caches Claude's prompts for five minutes, and may report no writes.
  const isTiered = vendorCache(model) === ANTHROPIC_CACHE && (cacheWriteTokens > 0 || provider === GITHUB);
  const call: Call = {
    fingerprint: digestOf(id),
    model,
    sentAt,
    contextTokens,
    cacheReadTokens,
    cacheWriteTokens,
    hourWriteTokens,
    outputTokens,
    ttlSeconds: usage.ttlSeconds || (!isTiered ? null : hourWriteTokens ? 3600 : 300),
    tariff: 0,
  };
  if (typeof usd === 'number' && usd > 0 && usd < HIGHEST_CALL_USD && !resolveModel(model).prices)
    call.priceLevel = usd / (usageCost(call, call.ttlSeconds, LEVEL_ONE) || Infinity);
  return call;
}

/** How much of its prompt a call left in the cache. */
export function cachedTokensOf({ model, contextTokens, cacheReadTokens, cacheWriteTokens, ttlSeconds }: Call): number {
  if (vendorCache(model) !== ANTHROPIC_CACHE) return contextTokens;
  if (cacheWriteTokens) return cacheReadTokens + cacheWriteTokens;
  return cacheReadTokens || ttlSeconds ? contextTokens : 0;
}
