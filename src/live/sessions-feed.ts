import { setTimeout as sleep } from 'node:timers/promises';
import { SessionIndex } from '../catalogue/index/session-index.ts';
import { type Listing, listSessions } from '../catalogue/listing.ts';
import { countUnreadable, sessionRows } from '../catalogue/session-rows.ts';
import { demoSessions } from '../demo/sessions.ts';
import { type Invocation, runningSessions } from '../reading/invocation.ts';
import { slicedFeed } from './sliced-feed.ts';
import type { Feed, Store } from './store.ts';

const REFRESH_MS = 2000;
const PROGRESS_EVERY_MS = 300;

async function keepListing(store: Store, invocation: Invocation, signal: AbortSignal): Promise<void> {
  const index = new SessionIndex(invocation.environment);
  let shownAt = performance.now() - PROGRESS_EVERY_MS / 2;
  const publish = (listing: Listing, waiting: number) => {
    const rows = sessionRows(listing.sessions, index, invocation);
    const [running, unreadable] = [runningSessions(invocation), countUnreadable(listing, index)];
    store.setState({ sessions: { rows, running, waiting, unreadable } });
    shownAt = performance.now();
  };
  // The first pause lets the frame that answers the key come first.
  for (let pause = 1; !(await sleep(pause, false, { signal }).catch(() => true)); pause = REFRESH_MS) {
    const listing = listSessions(invocation);
    const onProgress = (_share: number, left: number) => {
      if (left && performance.now() - shownAt > PROGRESS_EVERY_MS) publish(listing, left);
    };
    await index.update(listing.sessions, 'sizes', { onProgress, signal });
    if (signal.aborted) return;
    publish(listing, 0);
    if (pause !== REFRESH_MS) index.sweep(listing);
  }
}

/** Lists every session, and keeps the list fresh with one stamp each and no watchers. */
export function sessionsFeed(store: Store, invocation: Invocation): Feed {
  if (store.getState().isDemo)
    return slicedFeed(
      () => [].values(),
      () => store.setState({ sessions: demoSessions(store.getState().now, store.getState().shown?.context.tokens) }),
      400,
    );
  const control = new AbortController();
  void keepListing(store, invocation, control.signal);
  return { stop: () => control.abort() };
}
