import { marksOf } from '../analysis/timeline.ts';
import type { State } from '../live/store.ts';
import { clamp } from '../render/primitives/layout.ts';
import type { Request } from '../session/request.ts';
import type { Binding } from './view.ts';

const requestsOf = (state: State) => state.shown?.context.requests ?? [];
const hasRequests = (state: State) => requestsOf(state).length > 0;

export const seek = (state: State, index: number): Partial<State> => ({
  cursor: clamp(index, 0, requestsOf(state).length - 1),
  isPlaying: false,
});

/** To the nearest request that way which `stops`. Past the last one lies the present. */
function step(state: State, isBack: boolean, stops: (request: Request) => boolean): Partial<State> {
  const requests = requestsOf(state);
  const from = state.cursor ?? requests.length - 1;
  const found = isBack
    ? (requests.findLast((request) => request.index < from && stops(request)) ?? requests[0])
    : requests.find((request) => request.index > from && stops(request));
  return { cursor: found?.index ?? null, isPlaying: false };
}

export const FOLLOW_BINDING: Binding = {
  keys: ['f'],
  label: 'f',
  help: 'Return to the present',
  hint: 'live',
  when: (state) => state.cursor !== null,
  run: () => ({ cursor: null, isPlaying: false }),
};

export const REPLAY_BINDINGS: Binding[] = [
  {
    keys: ['left', 'right', 'h', 'l'],
    label: '←→',
    help: 'Step by request (or h, l)',
    hint: 'step',
    when: hasRequests,
    run: (state, { key }) => step(state, key === 'left' || key === 'h', () => true),
  },
  {
    keys: [' '],
    label: 'space',
    help: 'Play or pause the session',
    hint: 'play',
    when: hasRequests,
    run: ({ cursor, isPlaying }) => ({ cursor: cursor ?? 0, isPlaying: !isPlaying }),
  },
  {
    keys: ['[', ']'],
    label: '[]',
    help: 'Step by turn',
    hint: 'turn',
    when: hasRequests,
    run: (state, { key }) => step(state, key === '[', (request) => request.prompt !== null),
  },
  {
    keys: ['m', 'M'],
    label: 'mM',
    help: 'To the next or previous compaction, rewind, model switch, miss or idle gap',
    hint: 'mark',
    when: hasRequests,
    run(state, { key }) {
      const marks = state.shown ? marksOf(state.shown.context) : [];
      const from = key === 'm' && state.cursor === null ? { ...state, cursor: -1 } : state;
      return step(from, key === 'M', ({ index }) => marks[index]?.some((mark) => mark !== 'prompt') ?? false);
    },
  },
];

/** For views where the replay is not the main thing: the keys work, and the footer leaves them out. */
export const QUIET_REPLAY_BINDINGS = REPLAY_BINDINGS.map(({ hint: _hint, ...binding }): Binding => binding);
