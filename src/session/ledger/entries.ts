import { NO_TOKENS, type Totals } from '../categories.ts';
import type { Item } from '../events.ts';

/** An item with the size that it has in one state of the window. */
export interface Entry {
  readonly item: Item;
  readonly tokens: number;
  /** Usage measured this size; it is not a share worked out from estimates. */
  readonly isExact: boolean;
}

export function sumTokens(entries: readonly { tokens: number }[]): number {
  let sum = 0;
  for (const entry of entries) sum += entry.tokens;
  return sum;
}

export function addTotals(totals: Readonly<Totals>, entries: readonly Entry[], sign = 1): Totals {
  const sum = { ...totals };
  for (const { item, tokens } of entries) sum[item.category] += sign * tokens;
  return sum;
}

export const totalsOf = (entries: readonly Entry[]): Totals => addTotals(NO_TOKENS, entries);

/** Whole numbers in proportion to the weights, or equal if there is no weight, that add up to `total` exactly. */
export function apportion(total: number, weights: readonly number[]): number[] {
  let sum = 0;
  for (const weight of weights) sum += weight;
  let weightSoFar = 0;
  let given = 0;
  return weights.map((weight) => {
    weightSoFar += sum ? weight : 1;
    const share = Math.round((total * weightSoFar) / (sum || weights.length)) - given;
    given += share;
    return share;
  });
}

/** An entry that takes this much of a measured amount is as good as measured itself. */
const DOMINANT_SHARE = 0.95;

/** Resizes the chosen entries in proportion, so that they add up to `total`. */
export function resize(
  entries: readonly Entry[],
  isChosen: (entry: Entry) => boolean,
  total: number,
  { isMeasured = false } = {},
): Entry[] {
  const sizes = apportion(
    total,
    entries.filter(isChosen).map((entry) => entry.tokens),
  );
  let next = 0;
  return entries.map((entry) => {
    if (!isChosen(entry)) return entry;
    const tokens = sizes[next++] as number;
    if (!isMeasured && tokens === entry.tokens) return entry;
    return { item: entry.item, tokens, isExact: isMeasured && tokens >= total * DOMINANT_SHARE };
  });
}
