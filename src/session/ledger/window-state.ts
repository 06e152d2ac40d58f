import { CATEGORIES, type Category, NO_TOKENS, type Totals } from '../categories.ts';
import type { Item } from '../events.ts';
import { type Conversation, entriesOf, isEntry, push } from './conversation.ts';
import { addTotals, apportion, type Entry, sumTokens, totalsOf } from './entries.ts';

/** The contents of the window at one point. States are never changed, so any of them can be returned to. */
export interface WindowState {
  /** Tool definitions, system prompt and the start-up remainder. */
  readonly preamble: readonly Entry[];
  readonly conversation: Conversation;
  readonly tokens: number;
  readonly totals: Readonly<Totals>;
}

export const EMPTY_WINDOW: WindowState = { preamble: [], conversation: null, tokens: 0, totals: NO_TOKENS };

export const windowEntries = (state: WindowState): Entry[] => [...state.preamble, ...entriesOf(state.conversation)];

export const append = (state: WindowState, entries: readonly Entry[]): WindowState => ({
  preamble: state.preamble,
  conversation: push(state.conversation, entries),
  tokens: state.tokens + sumTokens(entries),
  totals: addTotals(state.totals, entries),
});

export const withPreamble = (state: WindowState, preamble: readonly Entry[]): WindowState => ({
  preamble,
  conversation: state.conversation,
  tokens: state.tokens - sumTokens(state.preamble) + sumTokens(preamble),
  totals: addTotals(addTotals(state.totals, state.preamble, -1), preamble),
});

export const windowOf = (preamble: readonly Entry[], conversation: readonly Entry[]): WindowState =>
  append(withPreamble(EMPTY_WINDOW, preamble), conversation);

/** Clients and providers drop whole items, the oldest first. The category is one that the preamble cannot have. */
export function takeOldest(state: WindowState, category: Category, tokens: number): WindowState {
  if (!tokens) return state;
  return {
    preamble: state.preamble,
    conversation: push(state.conversation, [{ takeFrom: category, tokens }]),
    tokens: state.tokens - tokens,
    totals: { ...state.totals, [category]: state.totals[category] - tokens },
  };
}

/** Resizes everything in proportion. */
export function scaleWindow(state: WindowState, tokens: number): WindowState {
  if (tokens === state.tokens) return state;
  const inPreamble = totalsOf(state.preamble);
  const sizes = apportion(tokens, [
    ...state.preamble.map((entry) => entry.tokens),
    ...CATEGORIES.map((category) => state.totals[category] - inPreamble[category]),
  ]);
  const preamble = state.preamble.map((entry, index) =>
    sizes[index] === entry.tokens ? entry : { item: entry.item, tokens: sizes[index] as number, isExact: false },
  );
  const scaleTo = { ...NO_TOKENS };
  for (const [index, category] of CATEGORIES.entries()) scaleTo[category] = sizes[preamble.length + index] as number;
  return {
    preamble,
    conversation: push(state.conversation, [{ scaleTo }]),
    tokens,
    totals: addTotals(scaleTo, preamble),
  };
}

/** Without the chosen items. Once `most` are found, what lies before them is not looked at. */
export function withoutItems(state: WindowState, isDropped: (item: Item) => boolean, most: number): WindowState {
  const kept: Entry[] = [];
  const dropped: Entry[] = [];
  let at = state.conversation;
  for (; at && dropped.length < most; at = at.earlier) {
    const { step } = at;
    if (!isEntry(step))
      return windowOf(
        state.preamble,
        entriesOf(state.conversation).filter(({ item }) => !isDropped(item)),
      );
    (isDropped(step.item) ? dropped : kept).push(step);
  }
  if (!dropped.length) return state;
  return {
    preamble: state.preamble,
    conversation: push(at, kept.reverse()),
    tokens: state.tokens - sumTokens(dropped),
    totals: addTotals(state.totals, dropped, -1),
  };
}
