import type { Tokenizer } from '../../tokens/estimate.ts';
import type { Item, ResponseFacts } from '../events.ts';
import { type Entry, resize, sumTokens } from './entries.ts';

export const isThinking = (entry: Entry): boolean => entry.item.category === 'thinking';

export const estimated = (item: Item, tokenizer: Tokenizer): Entry => ({
  item,
  tokens: item.estimate[tokenizer],
  isExact: false,
});

/** Older clients record the count from the start of the stream, which is never above a few dozen. */
const LARGEST_PLACEHOLDER = 40;

function isOutputCounted({ outcome, outputTokens }: ResponseFacts, visibleTokens: number): boolean {
  if (outcome) return outputTokens >= visibleTokens * 0.3 - LARGEST_PLACEHOLDER;
  return outputTokens > Math.max(LARGEST_PLACEHOLDER, visibleTokens * 0.8);
}

export interface Pending {
  entries: Entry[];
  /** The items whose sizes come from `output_tokens`; the others have only estimates. */
  counted: ReadonlySet<Item>;
}

const NOTHING_PENDING: Pending = { entries: [], counted: new Set() };

/** Sizes what was added since `request`. Its reply takes the output count, and thinking what the visible part leaves. */
export function sizePending(
  items: readonly Item[],
  request: (ResponseFacts & { reply: readonly Item[] }) | null,
  tokenizer: Tokenizer,
): Pending {
  if (!items.length) return NOTHING_PENDING;
  const entries = items.map((item) => estimated(item, tokenizer));
  const reply = new Set(request?.reply);
  const isVisible = (entry: Entry) => reply.has(entry.item) && !isThinking(entry);
  const isThought = (entry: Entry) => reply.has(entry.item) && isThinking(entry);
  const visible = entries.filter(isVisible);
  const thoughts = entries.filter(isThought);
  const isWhole = visible.length + thoughts.length === reply.size;
  if (!request || !isWhole || !isOutputCounted(request, sumTokens(visible))) return { entries, counted: new Set() };

  const { outputTokens, thinkingTokens } = request;
  if (!thoughts.length || !visible.length) {
    // Thinking with no item was billed, but never enters the window.
    const unkept = thoughts.length ? 0 : Math.min(outputTokens, thinkingTokens ?? 0);
    return {
      entries: resize(entries, (entry) => reply.has(entry.item), outputTokens - unkept, { isMeasured: true }),
      counted: reply,
    };
  }
  const thinking = Math.min(outputTokens, thinkingTokens ?? Math.max(0, outputTokens - sumTokens(visible)));
  const how = { isMeasured: thinkingTokens !== null };
  return {
    entries: resize(resize(entries, isThought, thinking, how), isVisible, outputTokens - thinking, how),
    counted: reply,
  };
}
