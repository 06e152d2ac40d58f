import { extraCost } from '../../analysis/cache/misses.ts';
import type { PeriodSpend } from '../../analysis/insights/insights.ts';
import { addTo } from '../../collections/sums.ts';
import type { Prices } from '../../models/model.ts';
import { dollars } from '../../models/prices.ts';
import { WEB_SEARCH_USD } from '../../models/tariff.ts';
import type { StoredCall } from '../index/calls.ts';
import { CHANGE_LENGTH } from '../items/flow.ts';
import type { ItemFlow } from '../items/item-entry.ts';

export const newSpend = (): PeriodSpend => ({
  usd: 0,
  requests: 0,
  sessions: 0,
  unpricedRequests: 0,
  byId: new Map(),
  byModel: new Map(),
  subagentUsd: 0,
});

/** What one group cost in one transcript, and how much of it entered the window, in how many pieces. */
export interface GroupCost {
  usd: number;
  tokens: number;
  times: number;
  /** When it last entered, and at what size. */
  lastAt: number;
  lastTokens: number;
}

/**
 * Shares the cost of one transcript's prompts among its groups. Every token pays the read price. What a request paid
 * beyond that, apart from a miss, falls on the end of its prompt: on what it added, and then on everything alike.
 */
export class PromptCosts {
  readonly #flow: ItemFlow;
  /** By row. */
  readonly #readPrices: Float64Array;
  readonly #freshTokens: Float64Array;
  readonly #freshUsd: Float64Array;
  readonly #sizes: Float64Array;
  readonly #times: Float64Array;

  constructor(flow: ItemFlow) {
    const column = () => new Float64Array(flow.marks.length);
    this.#flow = flow;
    [this.#readPrices, this.#freshTokens, this.#freshUsd, this.#sizes, this.#times] = [
      column(),
      column(),
      column(),
      column(),
      column(),
    ];
  }

  /** Books a call to the period. Its prompt's cost is kept for `byGroup`. */
  add(call: StoredCall, prices: Prices, usd: number, spend: PeriodSpend): void {
    const { row, contextTokens, lostTokens } = call;
    const searchUsd = (call.webSearches ?? 0) * WEB_SEARCH_USD;
    addTo(spend.byId, 'sideCalls', call.isSideCall ? usd : searchUsd);
    if (call.isSideCall) return;
    const outputUsd = dollars(call.outputTokens, prices.output);
    const beyondReading = usd - outputUsd - searchUsd - dollars(contextTokens, prices.cacheRead);
    const missUsd = lostTokens && extraCost(lostTokens, call, prices);
    addTo(spend.byId, 'output', outputUsd);
    addTo(spend.byId, 'misses', missUsd);
    this.#readPrices[row] = dollars(1, prices.cacheRead);
    this.#freshTokens[row] = Math.max(1, contextTokens - call.cacheReadTokens - lostTokens);
    this.#freshUsd[row] = beyondReading - missUsd;
    this.#sizes[row] = contextTokens;
    this.#times[row] = call.sentAt;
  }

  byGroup(): GroupCost[] {
    const { changes, groups, marks } = this.#flow;
    const costs = groups.map((): GroupCost => ({ usd: 0, tokens: 0, times: 0, lastAt: 0, lastTokens: 0 }));
    // What a token costs from this row to the last, if it stays. A later change takes back what does not.
    let carryingPrice = 0;
    let end = changes.length;
    for (let row = marks.length - 1; row >= 0; row--) {
      const [freshTokens, size] = [this.#freshTokens[row] as number, this.#sizes[row] as number];
      const premium = freshTokens && (this.#freshUsd[row] as number) / freshTokens;
      let [start, left] = [end, freshTokens];
      for (; start && changes[start - CHANGE_LENGTH] === row; start -= CHANGE_LENGTH) {
        const [cost, tokens] = [costs[changes[start - 2] as number] as GroupCost, changes[start - 1] as number];
        if (tokens < 0 || !size) continue;
        cost.usd += Math.min(left, tokens) * premium;
        left -= Math.min(left, tokens);
        cost.tokens += tokens;
        cost.times++;
        cost.lastAt ||= this.#times[row] as number;
        if (cost.lastAt === this.#times[row]) cost.lastTokens += tokens;
      }
      carryingPrice += (this.#readPrices[row] as number) + (size && (left * premium) / size);
      for (; end > start; end -= CHANGE_LENGTH)
        (costs[changes[end - 2] as number] as GroupCost).usd += (changes[end - 1] as number) * carryingPrice;
    }
    return costs;
  }
}
