import { cacheStatus } from '../analysis/cache/status.ts';
import type { State, Store } from './store.ts';

/** Everything on screen that time alone can change. Screens count minutes, and seconds only near an expiry. */
function clockFace({ shown, view }: State, now: number): string {
  if (view === 'sessions') return String(Math.floor(now / 1000));
  if (!shown) return '';
  const { state, expiresAt, idleMs } = cacheStatus(shown.context, now);
  const step = state === 'expiring' && expiresAt !== null ? 1000 : 60_000;
  return `${state} ${Math.floor((expiresAt === null ? idleMs || now : expiresAt - now) / step)}`;
}

/** Moves the store's clock only when the picture would change, since a frame costs far more than this check. */
export function tick(store: Store, now: number): void {
  const state = store.getState();
  if (clockFace(state, now) !== clockFace(state, state.now)) store.setState({ now });
}
