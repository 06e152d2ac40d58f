import { cacheStatus } from '../analysis/cache/status.ts';
import { shownActivity } from './selectors.ts';
import type { State, Store } from './store.ts';

/** The board counts minutes for many sessions, which would each call for a frame at another second. */
const BOARD_STEP_MS = 10_000;
const MINUTE_MS = 60_000;

/** Everything on screen that time alone can change. Screens count minutes, and seconds only near an expiry. */
function clockFace(state: State, now: number): string {
  const { shown, board, view } = state;
  const faces = [Math.floor(now / (board ? BOARD_STEP_MS : MINUTE_MS))];
  if (!shown || view === 'sessions') return faces.join();
  const { state: cache, expiresAt, idleMs } = cacheStatus(shown.context, now);
  const step = cache === 'expiring' && expiresAt !== null ? 1000 : MINUTE_MS;
  const lasted = now - (shownActivity(state)?.since ?? 0);
  return [
    ...faces,
    cache,
    Math.floor((expiresAt === null ? idleMs : expiresAt - now) / step),
    Math.floor(lasted / MINUTE_MS),
  ].join();
}

/** Moves the store's clock only when the picture would change, since a frame costs far more than this check. */
export function tick(store: Store, now: number): void {
  const state = store.getState();
  if (clockFace(state, now) !== clockFace(state, state.now)) store.setState({ now });
}
