import type { State } from '../live/store.ts';
import { type Line, lineWidth, type Target } from '../render/primitives/line.ts';
import { viewOf } from './views/index.ts';

export interface MouseEvent {
  kind: 'click' | 'up' | 'down';
  /** From 0. */
  column: number;
  row: number;
}

const KINDS: Record<string, MouseEvent['kind']> = { '0M': 'click', '64M': 'up', '65M': 'down' };

const REPORT = new RegExp(`${'\u001b'}\\[<(\\d+);(\\d+);(\\d+)([Mm])`, 'gy');

/** The reports that a piece of input begins with. One that lies inside a paste is none. */
export const mouseEventsIn = (input: string): MouseEvent[] =>
  [...input.matchAll(REPORT)].flatMap(([, button, column, row, action]) => {
    const kind = KINDS[`${button}${action}`];
    return kind ? { kind, column: Number(column) - 1, row: Number(row) - 1 } : [];
  });

function targetAt(line: Line, column: number): Target | undefined {
  let start = 0;
  let found: Target | undefined;
  for (const span of line) {
    const target = typeof span === 'string' ? undefined : span.target;
    if (target && column >= start && column < start + target.width) found = target;
    start += lineWidth([span]);
  }
  return found;
}

/** The mouse does nothing that keys cannot, so an event is the keys that it stands for. */
export function keysFor({ kind, column, row }: MouseEvent, state: State, screen: () => readonly Line[]): string[] {
  // Any key but a letter ends the typing of a filter.
  const leaveFilter = state.isFiltering ? ['enter'] : [];
  if (kind === 'up' || kind === 'down') {
    const [back, forward] = (state.helpScroll === null && viewOf(state).wheelKeys) || ['up', 'down'];
    return [...leaveFilter, kind === 'up' ? back : forward];
  }
  const target = kind === 'click' ? targetAt(screen()[row] ?? [], column) : undefined;
  return target ? [...leaveFilter, ...Array<string>(target.times).fill(target.key)] : [];
}
