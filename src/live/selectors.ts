import { type Activity, activityOf, ENDED, isRunningState, unlistedActivity } from '../analysis/activity.ts';
import type { Advice, AdviceId } from '../analysis/advice/rules.ts';
import { type ContextOverview, describeContext } from '../analysis/context.ts';
import { type Bill, billFor, callsOf } from '../analysis/cost/bill.ts';
import { type Overview, overviewAt } from '../analysis/overview.ts';
import { type Limit, limitsAt } from '../analysis/plan-limits.ts';
import type { Board } from '../catalogue/board.ts';
import { memoize } from '../collections/memoize.ts';
import { demoBoard } from '../demo/board.ts';
import type { Call } from '../session/events.ts';
import { thinned } from '../session/limit-readings.ts';
import type { Shown, State } from './store.ts';

export const liveOverview = memoize(
  (state: State): Overview | null =>
    state.shown && overviewAt(state.shown.context, state.now, () => isRunningState(shownActivity(state))),
);

export const shownActivity = ({ client, shown, now }: State): Activity | null => {
  if (client) return client === 'ended' ? ENDED : activityOf(client, shown?.context.moment.turn);
  return shown && unlistedActivity(shown.context.moment, now);
};

/** The plan limits now. None are shown for a moment in the past. */
export const shownLimits = ({ shown, limitReadings, cursor, now }: State): Limit[] =>
  shown && cursor === null ? limitsAt(thinned([...limitReadings, ...shown.session.limitReadings]), now) : [];

const billAt = memoize((context: ContextOverview) =>
  memoize((related: readonly Call[]) => {
    const { moment, requests, inputs } = context;
    const until = moment.isPresent ? Infinity : (moment.latest?.answeredAt ?? 0);
    const own = callsOf(requests);
    const known = new Set(related.length ? own.map(({ fingerprint }) => fingerprint) : []);
    return billFor(
      [...own, ...related.filter(({ sentAt, fingerprint }) => sentAt <= until && !known.has(fingerprint))],
      inputs,
    );
  }),
);

/** What the session on screen has cost up to the moment on screen, with its subagents. */
export function shownBill(state: State): Bill | null {
  const context = viewedContext(state);
  return context?.requests.length && state.relatedCalls ? billAt(context)(state.relatedCalls) : null;
}

/** The board, and the time to read it by. The demo's stands still. */
export const boardOf = (state: State): { board: Board | null; now: number } =>
  state.isDemo ? demoBoard() : { board: state.board, now: state.now };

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
