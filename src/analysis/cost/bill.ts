import type { Prices } from '../../models/model.ts';
import { dollars, writePrice } from '../../models/prices.ts';
import { WEB_SEARCH_USD } from '../../models/tariff.ts';
import type { Call, Usage } from '../../session/events.ts';
import type { LoggedRequest } from '../../session/request.ts';
import { type Pricing, pricesFor } from './prices-in-force.ts';

export function usageCost(usage: Omit<Usage, 'model'>, ttlSeconds: number | null, prices: Prices): number {
  const { contextTokens, cacheReadTokens, cacheWriteTokens, hourWriteTokens, outputTokens, webSearches = 0 } = usage;
  return (
    dollars(Math.max(0, contextTokens - cacheReadTokens - cacheWriteTokens), prices.input) +
    dollars(cacheReadTokens, prices.cacheRead) +
    dollars(hourWriteTokens, prices.cacheWrite1h) +
    dollars(cacheWriteTokens - hourWriteTokens, writePrice(prices, ttlSeconds === 3600 ? 300 : ttlSeconds)) +
    dollars(outputTokens, prices.output) +
    webSearches * WEB_SEARCH_USD
  );
}

export const inputCost = (call: Call, prices: Prices): number =>
  usageCost({ ...call, outputTokens: 0, webSearches: 0 }, call.ttlSeconds, prices);

export interface Bill {
  usd: number;
  /** Requests and side calls that `usd` leaves out. */
  unpricedRequests: number;
}

export function addToBill(bill: Bill, call: Call, pricing: Pricing): void {
  const prices = pricesFor(call, pricing);
  if (prices) bill.usd += usageCost(call, call.ttlSeconds, prices);
  else bill.unpricedRequests++;
}

export function billFor(calls: readonly Call[], pricing: Pricing): Bill {
  const bill = { usd: 0, unpricedRequests: 0 };
  for (const call of calls) addToBill(bill, call, pricing);
  return bill;
}

/** Null if nothing in it has a price. */
export const knownCost = ({ usd, unpricedRequests }: Bill): number | null => (unpricedRequests && !usd ? null : usd);

/** With the calls that were billed beside it. */
export const requestCost = (request: LoggedRequest, pricing: Pricing): number | null =>
  knownCost(billFor([request, ...(request.sideCalls ?? [])], pricing));

/** What these requests were billed for. One that another session made was billed there. */
export const callsOf = (requests: readonly LoggedRequest[]): Call[] =>
  requests.flatMap((request) => (request.isReplayed ? [] : [request, ...(request.sideCalls ?? [])]));

/** What one more token in the part of its prompt that it read from the cache, or in the rest, would have cost it. */
export function marginalPrices(request: LoggedRequest, pricing: Pricing): { read: number; fresh: number } | null {
  const prices = pricesFor(request, pricing);
  return (
    prices && {
      read: dollars(1, prices.cacheRead),
      fresh: dollars(1, request.cacheWriteTokens ? writePrice(prices, request.ttlSeconds) : prices.input),
    }
  );
}
