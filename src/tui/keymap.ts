import type { Key } from 'ink';
import type { State } from '../live/store.ts';
import { withoutControls } from '../text/plain-text.ts';
import { changeList, listState, MOVE_KEYS, moveBy } from './list.ts';
import { FOLLOW_BINDING } from './replay.ts';
import type { Binding, KeyPress } from './view.ts';
import { VIEWS, viewOf } from './views/index.ts';

const HELP: Binding = {
  keys: ['?'],
  label: '?',
  help: 'Show the keys, and explain the screen',
  hint: 'help',
  run: () => ({ helpScroll: 0 }),
};
const QUIT: Binding = {
  keys: ['q'],
  label: 'q',
  help: 'Quit',
  hint: 'quit',
  run: (_state, { commands }) => commands.quit(),
};

function switchView(state: State, key: string): Partial<State> {
  const step = key === 'tab' ? 1 : -1;
  const view = VIEWS.at(Number(key) ? Number(key) - 1 : (VIEWS.indexOf(viewOf(state)) + step) % VIEWS.length);
  return { view: view?.id ?? state.view, preview: null, helpScroll: null };
}

const SWITCH_VIEW: Binding = {
  keys: [...VIEWS.map((_view, index) => String(index + 1)), 'tab', 'backTab'],
  label: `1-${VIEWS.length}`,
  help: `${VIEWS.map((view) => view.title).join(', ')} (or Tab)`,
  hint: 'views',
  run: (state, { key }) => switchView(state, key),
};

const IN_HELP: Binding[] = [
  {
    keys: MOVE_KEYS,
    label: '↑↓',
    help: 'Scroll',
    hint: 'scroll',
    run: (state, { key, size }) => ({ helpScroll: Math.max(0, (state.helpScroll ?? 0) + moveBy(key, size.height)) }),
  },
  { keys: ['escape', '?'], label: 'esc', help: 'Close this help', hint: 'close', run: () => ({ helpScroll: null }) },
  { ...SWITCH_VIEW, hint: undefined },
  QUIT,
];

const EVERYWHERE: Binding[] = [
  FOLLOW_BINDING,
  {
    keys: ['escape', 'f'],
    label: 'esc',
    help: 'Back to where this session was opened from',
    hint: 'back',
    when: (state) => state.canGoBack,
    run: (_state, { commands }) => commands.goBack(),
  },
  SWITCH_VIEW,
  {
    keys: ['a'],
    label: 'a',
    help: 'Letters in place of colour in grids and charts',
    when: (state) => state.shown !== null,
    run: (state) => ({ hasLetters: !state.hasLetters }),
  },
  {
    keys: ['n'],
    label: 'n',
    help: "Follow the folder's other session",
    when: (state) => state.otherSessions > 0,
    run: (_state, { commands }) => commands.followNext(),
  },
  {
    keys: ['d'],
    label: 'd',
    help: 'Play the demo',
    hint: 'demo',
    when: (state) => !state.shown && state.waiting.reason !== 'loading',
    run: (_state, { commands }) => commands.toggleDemo(),
  },
  {
    keys: ['d'],
    label: 'd',
    help: 'Leave the demo',
    hint: 'leave demo',
    when: (state) => state.isDemo,
    run: (_state, { commands }) => commands.toggleDemo(),
  },
  HELP,
  QUIT,
];

/** The one table behind input, footer and help: the view's keys, then those of every view. The first match counts. */
export function activeBindings(state: State): Binding[] {
  if (state.helpScroll !== null) return IN_HELP;
  const view = viewOf(state);
  return [...(state.shown || view.standsAlone ? view.bindings : []), ...EVERYWHERE].filter(
    (binding) => binding.when?.(state) ?? true,
  );
}

const LONGEST_FILTER = 100;

function typeIntoFilter(state: State, key: string): Partial<State> | undefined {
  const letters = [...listState(state, state.view).filter];
  const filtered = (filter: string[]) =>
    changeList(state, state.view, { filter: filter.slice(0, LONGEST_FILTER).join('') });
  if (key === 'escape') return { ...filtered([]), isFiltering: false };
  if (key === 'backspace') return filtered(letters.slice(0, -1));
  return [...key].length === 1 ? filtered([...letters, withoutControls(key)]) : { isFiltering: false };
}

/** Pasted text is never taken for keys. */
export function paste(state: State, text: string): Partial<State> | undefined {
  const letters = [...listState(state, state.view).filter, ...withoutControls(text.slice(0, 1000)).trim()];
  return state.isFiltering
    ? changeList(state, state.view, { filter: letters.slice(0, LONGEST_FILTER).join('') })
    : undefined;
}

export function press(state: State, keyPress: KeyPress): Partial<State> | undefined {
  if (state.isFiltering) return typeIntoFilter(state, keyPress.key);
  return activeBindings(state)
    .find((binding) => binding.keys.includes(keyPress.key))
    ?.run(state, keyPress);
}

const NAMED_KEYS: [keyof Key, string][] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['pageUp', 'pageUp'],
  ['pageDown', 'pageDown'],
  ['home', 'home'],
  ['end', 'end'],
  ['return', 'enter'],
  ['escape', 'escape'],
  ['tab', 'tab'],
  ['backspace', 'backspace'],
  ['delete', 'backspace'],
];
const CONTROL_NAMES: Record<string, string> = { '\r': 'enter', '\n': 'enter', '\t': 'tab', '\u007f': 'backspace' };

/** Keys typed quickly arrive as one string. */
export function keyNames(input: string, key: Key): string[] {
  const name = NAMED_KEYS.find(([flag]) => key[flag])?.[1];
  if (name) return [name === 'tab' && key.shift ? 'backTab' : name];
  return key.ctrl || key.meta ? [] : [...input].map((letter) => CONTROL_NAMES[letter] ?? letter);
}
