import { CATEGORIES, type Category, NO_TOKENS, type Totals } from '../categories.ts';
import type { Item } from '../events.ts';
import { type Conversation, entriesOf, isEntry, push } from './conversation.ts';
import { addTotals, apportion, type Entry, sumTokens, totalsOf } from './entries.ts';

/** The contents of the window at one point. States are never changed, so any of them can be returned to. */
export interface WindowState {
  /** Tool definitions, system prompt and the start-up remainder. */
  readonly frame: readonly Entry[];
  readonly conversation: Conversation;
  readonly tokens: number;
  readonly totals: Readonly<Totals>;
}

export const EMPTY_WINDOW: WindowState = { frame: [], conversation: null, tokens: 0, totals: NO_TOKENS };

export const windowEntries = (state: WindowState): Entry[] => [...state.frame, ...entriesOf(state.conversation)];

export const append = (state: WindowState, entries: readonly Entry[]): WindowState => ({
  frame: state.frame,
  conversation: push(state.conversation, entries),
  tokens: state.tokens + sumTokens(entries),
  totals: addTotals(state.totals, entries),
});

export const withFrame = (state: WindowState, frame: readonly Entry[]): WindowState => ({
  frame,
  conversation: state.conversation,
  tokens: state.tokens - sumTokens(state.frame) + sumTokens(frame),
  totals: addTotals(addTotals(state.totals, state.frame, -1), frame),
});

export const windowOf = (frame: readonly Entry[], conversation: readonly Entry[]): WindowState =>
  append(withFrame(EMPTY_WINDOW, frame), conversation);

/** Clients and providers drop whole items, the oldest first. The category is one that the frame cannot have. */
export function takeOldest(state: WindowState, category: Category, tokens: number): WindowState {
  if (!tokens) return state;
  return {
    frame: state.frame,
    conversation: push(state.conversation, [{ takeFrom: category, tokens }]),
    tokens: state.tokens - tokens,
    totals: { ...state.totals, [category]: state.totals[category] - tokens },
  };
}

/** Resizes everything in proportion. */
export function scaleWindow(state: WindowState, tokens: number): WindowState {
  if (tokens === state.tokens) return state;
  const inFrame = totalsOf(state.frame);
  const sizes = apportion(tokens, [
    ...state.frame.map((entry) => entry.tokens),
    ...CATEGORIES.map((category) => state.totals[category] - inFrame[category]),
  ]);
  const frame = state.frame.map((entry, index) =>
    sizes[index] === entry.tokens ? entry : { item: entry.item, tokens: sizes[index] as number, isExact: false },
  );
  const scaleTo = { ...NO_TOKENS };
  for (const [index, category] of CATEGORIES.entries()) scaleTo[category] = sizes[frame.length + index] as number;
  return { frame, conversation: push(state.conversation, [{ scaleTo }]), tokens, totals: addTotals(scaleTo, frame) };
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
        state.frame,
        entriesOf(state.conversation).filter(({ item }) => !isDropped(item)),
      );
    (isDropped(step.item) ? dropped : kept).push(step);
  }
  if (!dropped.length) return state;
  return {
    frame: state.frame,
    conversation: push(at, kept.reverse()),
    tokens: state.tokens - sumTokens(dropped),
    totals: addTotals(state.totals, dropped, -1),
  };
}
