import type { Store } from './store.ts';

/** A replay takes about this long, within limits on how fast it steps. */
const REPLAY_MS = 25_000;
const STEP_MS = { least: 80, most: 350 };

/** Moves the cursor on while the replay plays. Returns the way to stop. */
export function runPlayer(store: Store): () => void {
  let timer: NodeJS.Timeout | undefined;
  const step = (requests: number, stride: number) => {
    timer = undefined;
    const { cursor, isPlaying } = store.getState();
    const next = (cursor ?? requests) + stride;
    if (isPlaying) store.setState(next < requests ? { cursor: next } : { cursor: null, isPlaying: false });
  };
  const unsubscribe = store.subscribe(({ isPlaying, shown }) => {
    if (!isPlaying || timer) return;
    const requests = shown?.session.requests.length || 1;
    const delay = Math.min(STEP_MS.most, Math.max(STEP_MS.least, REPLAY_MS / requests));
    timer = setTimeout(step, delay, requests, Math.max(1, Math.round((requests * delay) / REPLAY_MS)));
  });
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}
