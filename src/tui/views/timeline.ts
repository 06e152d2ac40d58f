import { turnsByGrowth } from '../../analysis/timeline.ts';
import { viewedContext } from '../../live/selectors.ts';
import type { State } from '../../live/store.ts';
import { drawTimelineView, grownTurnAt } from '../../render/panels/timeline-view.ts';
import { clamp } from '../../render/primitives/layout.ts';
import { REPLAY_BINDINGS, seek } from '../replay.ts';
import type { View } from '../view.ts';

function toGrownTurn(state: State, step: number): Partial<State> | undefined {
  const turns = state.shown ? turnsByGrowth(state.shown.context) : [];
  const place = state.shown ? grownTurnAt(state.shown.context, state.cursor) : -1;
  const turn = turns[clamp(place < 0 ? 0 : place + step, 0, turns.length - 1)];
  return turn && seek(state, turn.first.index);
}

export const timelineView: View = {
  id: 'timeline',
  title: 'Timeline',
  shortTitle: 'Time',
  wheelKeys: ['left', 'right'],
  draw(state, size) {
    const at = viewedContext(state);
    return state.shown && at ? drawTimelineView(state.shown.context, at, size, state.cursor, state.hasLetters) : [];
  },
  bindings: [
    ...REPLAY_BINDINGS,
    {
      keys: ['up', 'down', 'k', 'j'],
      label: '↑↓',
      help: 'Through the turns that grew most (or j, k)',
      hint: 'big turns',
      run: (state, { key }) => toGrownTurn(state, key === 'up' || key === 'k' ? -1 : 1),
    },
    {
      keys: ['home', 'end', 'g', 'G'],
      label: 'gG',
      help: 'To the first or last request',
      when: (state) => Boolean(state.shown?.context.requests.length),
      run: (state, { key }) => seek(state, key === 'home' || key === 'g' ? 0 : Infinity),
    },
  ],
};
