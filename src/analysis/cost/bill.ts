import type { Prices } from '../../models/model.ts';
import { dollars, writePrice } from '../../models/prices.ts';
import type { RequestFacts, Usage } from '../../session/events.ts';
import type { Request } from '../../session/request.ts';
import { type Preferences, pricesFor } from '../preferences.ts';

export function usageCost(usage: Omit<Usage, 'model'>, ttlSeconds: number | null, prices: Prices): number {
  const { contextTokens, cacheReadTokens, cacheWriteTokens, hourWriteTokens, outputTokens } = usage;
  return (
    dollars(Math.max(0, contextTokens - cacheReadTokens - cacheWriteTokens), prices.input) +
    dollars(cacheReadTokens, prices.cacheRead) +
    dollars(hourWriteTokens, prices.cacheWrite1h) +
    dollars(cacheWriteTokens - hourWriteTokens, writePrice(prices, ttlSeconds && 300)) +
    dollars(outputTokens, prices.output)
  );
}

/** Null if its model has no price. */
export function callCost(
  call: Usage & Pick<RequestFacts, 'sentAt' | 'priceFactor' | 'ttlSeconds'>,
  preferences: Preferences,
): number | null {
  const prices = pricesFor(call, preferences);
  return prices && usageCost(call, call.ttlSeconds, prices);
}

function sideCost({ sentAt, priceFactor, ttlSeconds, sideCalls = [] }: Request, preferences: Preferences): number {
  return sideCalls.reduce(
    (sum, call) => sum + (callCost({ ...call, sentAt, priceFactor, ttlSeconds }, preferences) ?? 0),
    0,
  );
}

/** With the calls that were billed beside it. */
export const requestCost = (request: Request, preferences: Preferences): number | null =>
  knownCost(billFor([request], preferences), 1);

export interface Bill {
  usd: number;
  unpricedRequests: number;
}

export function billFor(requests: readonly Request[], preferences: Preferences): Bill {
  const bill = { usd: 0, unpricedRequests: 0 };
  for (const request of requests) {
    const usd = callCost(request, preferences);
    if (usd === null) bill.unpricedRequests++;
    bill.usd += (usd ?? 0) + sideCost(request, preferences);
  }
  return bill;
}

/** What one more token in the part of its prompt that it read from the cache, or in the rest, would have cost it. */
export function marginalPrices(request: Request, preferences: Preferences): { read: number; fresh: number } | null {
  const prices = pricesFor(request, preferences);
  return (
    prices && {
      read: dollars(1, prices.cacheRead),
      fresh: dollars(1, request.cacheWriteTokens ? writePrice(prices, request.ttlSeconds) : prices.input),
    }
  );
}

/** Null if none of its requests has a price. */
export const knownCost = ({ usd, unpricedRequests }: Bill, requests: number): number | null =>
  unpricedRequests && unpricedRequests === requests ? null : usd;
