import { apportion } from '../../session/ledger/entries.ts';
import type { ProviderUsage } from '../shared/provider-usage.ts';

const FIGURES = ['promptTokens', 'readTokens', 'writeTokens', 'outputTokens'] as const;
const MOST_CALLS = 1000;

/** The sums of a session's calls so far, and its largest prompt. */
export type Billed = Record<(typeof FIGURES)[number] | 'peak', number>;

export const noneBilled = (): Billed => ({ promptTokens: 0, readTokens: 0, writeTokens: 0, outputTokens: 0, peak: 0 });

export function addToBilled(billed: Billed, usage: ProviderUsage): void {
  for (const name of FIGURES) billed[name] += usage[name];
  billed.peak = Math.max(billed.peak, usage.promptTokens);
}

/**
 * Version 2 deletes undone turns, but keeps them in the session's total. What the total has beyond the messages is
 * shared among enough calls that none is priced as one long prompt. Without a read from the cache it is only the title.
 */
export function undoneCalls(total: ProviderUsage, billed: Billed): ProviderUsage[] {
  const rest = (name: (typeof FIGURES)[number]) => Math.max(0, total[name] - billed[name]);
  if (!rest('readTokens') || !rest('promptTokens') || !billed.peak) return [];
  const weights = Array<number>(Math.min(MOST_CALLS, Math.ceil(rest('promptTokens') / billed.peak))).fill(1);
  const shares = FIGURES.map((name) => [name, apportion(rest(name), weights)] as const);
  return weights.map((_, call) => ({
    ...total,
    ...Object.fromEntries(shares.map(([name, own]) => [name, own[call]])),
  }));
}
