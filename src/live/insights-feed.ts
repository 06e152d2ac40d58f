import { readInsights } from '../catalogue/insights/read-insights.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { Feed, Store } from './store.ts';

const PROGRESS_EVERY_MS = 200;
/** Coming back from a session does not move the rows. */
const FRESH_MS = 300_000;

/** Works out the insights when their view is opened, and again for another period. */
export function insightsFeed(store: Store, invocation: Invocation): Feed {
  let control = new AbortController();
  const read = async () => {
    control.abort();
    control = new AbortController();
    const { signal } = control;
    let shownAt = performance.now();
    const onProgress = (share: number) => {
      if (performance.now() - shownAt < PROGRESS_EVERY_MS) return;
      shownAt = performance.now();
      store.setState({ insights: share });
    };
    // After the frame that answers the key.
    await new Promise((resolve) => setTimeout(resolve, 20));
    const since = Date.now() - store.getState().insightDays * 86_400_000;
    const insights = await readInsights(invocation, { since, isHereOnly: false }, { onProgress, signal });
    if (!signal.aborted) store.setState({ insights });
  };
  const { insights, isDemo } = store.getState();
  if (!isDemo && (typeof insights !== 'object' || Date.now() - (insights?.now ?? 0) > FRESH_MS)) void read();
  const unsubscribe = store.subscribe((state, before) => {
    if (!state.isDemo && (state.insightDays !== before.insightDays || before.isDemo)) void read();
  });
  return {
    stop() {
      control.abort();
      unsubscribe();
    },
  };
}
