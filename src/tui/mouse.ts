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

const ESCAPE = '\u001b';
const REPORT = new RegExp(`${ESCAPE}\\[<(\\d+);(\\d+);(\\d+)([Mm])`, 'g');
const PASTE = new RegExp(`${ESCAPE}\\[200~.*?(${ESCAPE}\\[201~|$)`, 'gs');
const DOUBLE_CLICK_MS = 400;

/** A terminal that lacks the form that was asked for sends the place as three letters, which are no keys. */
export const hasOldReport = (input: string): boolean => input.includes(`${ESCAPE}[M`);

export const mouseEventsIn = (input: string): MouseEvent[] =>
  [...input.replace(PASTE, '').matchAll(REPORT)].flatMap(([, button, column, row, action]) => {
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
export class Mouse {
  #selecting: { column: number; row: number; time: number } | null = null;

  keysFor({ kind, column, row }: MouseEvent, state: State, screen: () => readonly Line[]): string[] {
    // Any key but a letter ends the typing of a filter.
    const leaveFilter = state.isFiltering ? ['enter'] : [];
    const [earlier, time] = [this.#selecting, performance.now()];
    this.#selecting = null;
    if (kind !== 'click') {
      const [back, forward] = (state.helpScroll === null && viewOf(state).wheelKeys) || ['up', 'down'];
      return [...leaveFilter, kind === 'up' ? back : forward];
    }
    // The first click of two may have scrolled another row under the pointer.
    if (earlier?.column === column && earlier.row === row && time - earlier.time < DOUBLE_CLICK_MS) return ['enter'];
    const target = targetAt(screen()[row] ?? [], column);
    if (target?.key === 'up' || target?.key === 'down') this.#selecting = { column, row, time };
    return target ? [...leaveFilter, ...Array<string>(target.times).fill(target.key)] : [];
  }
}
