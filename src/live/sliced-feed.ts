import type { Feed } from './store.ts';

const SLICE_MS = 20;

/** Does a long job in slices, so that keys are answered meanwhile, and does it again after each pause. */
export function slicedFeed(job: () => Iterator<unknown>, publish: () => void, pauseMs: number): Feed {
  let work = job();
  const slice = () => {
    const end = performance.now() + SLICE_MS;
    let isDone = false;
    while (!isDone && performance.now() < end) isDone = work.next().done ?? false;
    if (isDone) work = job();
    timer = setTimeout(slice, isDone ? pauseMs : 1);
    publish();
  };
  let timer = setTimeout(slice, 1);
  return { stop: () => clearTimeout(timer) };
}
