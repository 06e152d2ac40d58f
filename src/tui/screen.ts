import type { State } from '../live/store.ts';
import type { Invocation } from '../reading/invocation.ts';
import { drawWaiting } from '../render/panels/waiting.ts';
import { blankLines, clip, type Line, type Size } from '../render/primitives/line.ts';
import { footerLine, headerLine, noticeLines, tabsLine } from './chrome.ts';
import { helpLines } from './help.ts';
import { viewOf } from './views/index.ts';

const TABS_FROM_HEIGHT = 18;

function bodyLines(state: State, size: Size, invocation: Invocation): Line[] {
  const view = viewOf(state);
  return state.shown || view.standsAlone
    ? view.draw(state, size, invocation)
    : drawWaiting(state.waiting, size, invocation.environment);
}

/** What stands around the view, and the room that it leaves. */
export function layoutOf(state: State, terminal: Size): { margin: string; top: Line[]; bottom: Line[]; size: Size } {
  const margin = terminal.width >= 30 ? ' ' : '';
  const width = terminal.width - 2 * margin.length;
  const { height } = terminal;
  const hasTabs = height >= TABS_FROM_HEIGHT;
  const top = [
    ...(height >= 4 ? [headerLine(state, width, hasTabs)] : []),
    ...(hasTabs ? [tabsLine(state, width)] : []),
    ...blankLines(height >= 28 ? 1 : 0),
  ];
  const bottom = [
    ...(height >= 6 ? noticeLines(state, { width, height }) : []),
    ...(height >= 8 || state.isFiltering ? [footerLine(state, width, height >= TABS_FROM_HEIGHT)] : []),
  ];
  return { margin, top, bottom, size: { width, height: Math.max(1, height - top.length - bottom.length) } };
}

function wholeHelp(state: State, terminal: Size, invocation: Invocation): Line[] {
  const beneath = screenLines({ ...state, helpScroll: null }, terminal, invocation);
  const { top, size } = layoutOf(state, terminal);
  // The tabs and the footer name things that are not on this screen.
  return helpLines(state, [beneath[0] ?? [], ...beneath.slice(top.length, -1)], size.width);
}

/** How far the help can be scrolled. */
export const lastHelpScroll = (state: State, terminal: Size, invocation: Invocation): number =>
  Math.max(0, wholeHelp(state, terminal, invocation).length - layoutOf(state, terminal).size.height);

/** The whole screen: never more lines than the terminal has, and none wider. */
export function screenLines(state: State, terminal: Size, invocation: Invocation): Line[] {
  const { margin, top, bottom, size } = layoutOf(state, terminal);
  const { helpScroll } = state;
  const all = helpScroll === null ? bodyLines(state, size, invocation) : wholeHelp(state, terminal, invocation);
  const body = all.slice(Math.min(helpScroll ?? 0, Math.max(0, all.length - size.height))).slice(0, size.height);
  return [...top, ...body, ...blankLines(size.height - body.length), ...bottom]
    .slice(0, terminal.height)
    .map((line) => [margin, ...clip(line, size.width)]);
}
