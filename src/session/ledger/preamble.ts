import { DENSITY, estimateBy, type Tokenizer } from '../../tokens/estimate.ts';
import type { Item } from '../events.ts';
import { type Entry, resize, sumTokens } from './entries.ts';
import { estimated } from './pending.ts';

const STARTUP: Item = {
  id: 'startup',
  category: 'startup',
  label: 'System prompt and tools (not recorded)',
  estimate: estimateBy(() => 0),
  position: -1,
  since: 0,
};

export const startupEntry = (tokens: number): Entry => ({ item: STARTUP, tokens, isExact: false });

/** How far above its estimate a recorded preamble may plausibly lie. */
const PREAMBLE_MARGIN = 1.3;

/** Sizes a newly recorded preamble. Parts that were there before keep their measured size, in proportion to any edit. */
export function resizePreamble(preamble: readonly Entry[], items: readonly Item[], tokenizer: Tokenizer): Entry[] {
  const fresh = items.map((item) => estimated(item, tokenizer));
  if (preamble.some((entry) => entry.item === STARTUP)) {
    // The parts were in the prompt all along, so they come out of the remainder.
    const total = sumTokens(preamble);
    const expected = sumTokens(fresh);
    return total > expected * PREAMBLE_MARGIN
      ? [...fresh, startupEntry(total - expected)]
      : resize(fresh, () => true, total);
  }
  const earlier = new Map(preamble.map((entry) => [entry.item.id, entry]));
  const preambleRatio = sumTokens(preamble) / sumTokens(preamble.map(({ item }) => estimated(item, tokenizer))) || 1;
  return fresh.map((entry) => {
    const before = earlier.get(entry.item.id);
    const ratio = before ? before.tokens / (before.item.estimate[tokenizer] || 1) : preambleRatio;
    return { ...entry, tokens: Math.round(entry.tokens * ratio) };
  });
}

/** The preamble's size for a model with another tokenizer. */
export function recount(preamble: readonly Entry[], from: Tokenizer, to: Tokenizer): readonly Entry[] {
  return from === to
    ? preamble
    : resize(preamble, () => true, Math.round((sumTokens(preamble) * DENSITY[to]) / DENSITY[from]));
}
