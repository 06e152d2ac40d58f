import { compactCommand } from '../analysis/advice/compact-command.ts';
import { topAdvice, viewedOverview } from '../live/selectors.ts';
import type { State } from '../live/store.ts';
import { drawCopyHint, drawMessage } from '../render/panels/advice.ts';
import type { Line, Size } from '../render/primitives/line.ts';
import type { Binding } from './view.ts';

const SNOOZE_MS = 30 * 60_000;

/** One piece of advice, and the command that goes with it. */
export function adviceLines(state: State, { width, height }: Size): Line[] {
  const advice = topAdvice(state);
  if (!advice) return [];
  const message = drawMessage(advice, width, height < 14 ? 1 : height < 24 ? 2 : 3);
  return advice.command && height >= 14 ? [...message, drawCopyHint(advice.command)] : message;
}

export const ADVICE_BINDINGS: Binding[] = [
  {
    keys: ['y'],
    label: 'y',
    help: 'Copy the advised command, or else one that compacts',
    hint: 'copy',
    run(state, { commands }) {
      const context = viewedOverview(state)?.context;
      const copied = topAdvice(state)?.command ?? (context && compactCommand(context));
      return copied ? commands.copy(copied) : undefined;
    },
  },
  {
    keys: ['x'],
    label: 'x',
    help: 'Hide this advice for half an hour',
    hint: 'hide',
    when: (state) => state.cursor === null && topAdvice(state) !== undefined,
    run: (state) => ({ snoozedUntil: { ...state.snoozedUntil, [topAdvice(state)?.id ?? '']: state.now + SNOOZE_MS } }),
  },
];
