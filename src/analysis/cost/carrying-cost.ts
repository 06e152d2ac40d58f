import { memoize } from '../../collections/memoize.ts';
import type { Item } from '../../session/events.ts';
import type { Request } from '../../session/request.ts';
import type { ContextOverview } from '../context.ts';
import { marginalPrices } from './bill.ts';

/** The first index at which `holds` is true, of a test that never turns false again. */
function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * What each item has cost as input, over the requests that sent it: the read price where it lay in the part of the
 * prompt that came from the cache, and the write price where it did not. Null if any of them has no price.
 */
export const carryingCosts = memoize(
  ({ entries, moment, inputs }: ContextOverview): ReadonlyMap<Item, number> | null => {
    let position = 0;
    const middles = entries.map(({ tokens }) => {
      position += tokens;
      return position - tokens / 2;
    });

    const chain: Request[] = [];
    for (let request = moment.request; request; request = request.previous) chain.push(request);
    // A Fenwick tree of the price of a token at each entry, summed over the requests so far, the newest first.
    const steps = new Float64Array(entries.length + 2);
    const priceAt = (index: number) => {
      let price = 0;
      for (let at = index + 1; at > 0; at -= at & -at) price += steps[at] as number;
      return price;
    };
    const addFrom = (index: number, price: number) => {
      for (let at = index + 1; at < steps.length; at += at & -at) (steps[at] as number) += price;
    };
    const costs = new Map<Item, number>();
    const newestFirst = entries
      .map((entry, index) => ({ entry, index }))
      .sort((a, b) => b.entry.item.since - a.entry.item.since);
    let next = 0;
    for (const { entry, index } of newestFirst) {
      for (let request = chain[next]; request && request.index >= entry.item.since; request = chain[++next]) {
        const prices = marginalPrices(request, inputs);
        if (!prices) return null;
        const { cacheReadTokens } = request;
        addFrom(0, prices.read);
        addFrom(
          firstWhere(middles.length, (at) => (middles[at] ?? 0) >= cacheReadTokens),
          prices.fresh - prices.read,
        );
      }
      costs.set(entry.item, entry.tokens * priceAt(index));
    }
    return costs;
  },
);
