import type { Advice, AdviceId } from '../analysis/advice/rules.ts';
import { type ContextOverview, describeContext } from '../analysis/context.ts';
import { type Overview, overviewAt } from '../analysis/overview.ts';
import { memoize } from '../collections/memoize.ts';
import type { Shown, State } from './store.ts';

export const liveOverview = memoize(
  ({ shown, now, activity }: State): Overview | null =>
    shown && overviewAt(shown.context, now, () => activity !== null && activity !== 'ended'),
);

/** Only the latest is kept, or playing a long session would keep them all. */
const lastReplayed = new WeakMap<Shown, Overview>();

/** The moment on screen: the present, or the request under the timeline's cursor with its own clock. */
export function viewedOverview(state: State): Overview | null {
  const { shown, cursor } = state;
  const request = cursor === null ? undefined : shown?.session.requests[cursor];
  if (!shown || !request) return liveOverview(state);
  let overview = lastReplayed.get(shown);
  if (overview?.context.moment.request !== request) {
    overview = overviewAt(describeContext(shown.session, shown.context.inputs, request), request.answeredAt);
    lastReplayed.set(shown, overview);
  }
  return overview;
}

export const viewedContext = (state: State): ContextOverview | undefined => viewedOverview(state)?.context;

export const isSnoozed = (state: State, id: AdviceId): boolean => (state.snoozedUntil[id] ?? 0) > state.now;

export const topAdvice = (state: State): Advice | undefined =>
  viewedOverview(state)?.advice.find(({ id }) => state.cursor !== null || !isSnoozed(state, id));
