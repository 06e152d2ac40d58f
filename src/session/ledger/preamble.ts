import { DENSITY, estimateBy, type Tokenizer } from '../../tokens/estimate.ts';
import type { Item } from '../events.ts';
import { type Entry, resize, sumTokens } from './entries.ts';
import { estimated } from './pending.ts';

const STARTUP: Item = {
  id: 'startup',
  category: 'startup',
  label: 'Start-up payload (not recorded by the client)',
  estimate: estimateBy(() => 0),
  position: -1,
  since: 0,
};

export const startupEntry = (tokens: number): Entry => ({ item: STARTUP, tokens, isExact: false });

/** How far above its estimate a recorded frame may plausibly lie. */
const FRAME_MARGIN = 1.3;

/** Sizes a newly recorded frame. Parts that were there before keep their measured size, in proportion to any edit. */
export function reframe(frame: readonly Entry[], items: readonly Item[], tokenizer: Tokenizer): Entry[] {
  const fresh = items.map((item) => estimated(item, tokenizer));
  if (frame.some((entry) => entry.item === STARTUP)) {
    // The parts were in the prompt all along, so they come out of the remainder.
    const total = sumTokens(frame);
    const expected = sumTokens(fresh);
    return total > expected * FRAME_MARGIN
      ? [...fresh, startupEntry(total - expected)]
      : resize(fresh, () => true, total);
  }
  const earlier = new Map(frame.map((entry) => [entry.item.id, entry]));
  const frameRatio = sumTokens(frame) / sumTokens(frame.map(({ item }) => estimated(item, tokenizer))) || 1;
  return fresh.map((entry) => {
    const before = earlier.get(entry.item.id);
    const ratio = before ? before.tokens / (before.item.estimate[tokenizer] || 1) : frameRatio;
    return { ...entry, tokens: Math.round(entry.tokens * ratio) };
  });
}

/** The frame's size for a model with another tokenizer. */
export function recount(frame: readonly Entry[], from: Tokenizer, to: Tokenizer): readonly Entry[] {
  return from === to ? frame : resize(frame, () => true, Math.round((sumTokens(frame) * DENSITY[to]) / DENSITY[from]));
}
