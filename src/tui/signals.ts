import { Alerts } from '../live/alerts.ts';
import { liveOverview } from '../live/selectors.ts';
import type { State, Store } from '../live/store.ts';
import type { Environment } from '../platform/environment.ts';
import { BELL, notificationCode, RESTORE_TITLE, SAVE_TITLE, titleCode } from '../platform/terminal-codes.ts';
import { briefCacheState } from '../render/panels/cache-line.ts';
import { projectName } from '../render/panels/header.ts';
import { paint } from '../render/primitives/paint.ts';
import { formatSize } from '../text/format.ts';

export interface Signals {
  bell: boolean;
  notify: boolean;
  title: boolean;
}

function titleOf(state: State): string {
  const overview = liveOverview(state);
  if (!overview) return 'ctxtop';
  const { context, cache, now } = overview;
  const countdown = cache.state === 'unknown' ? [] : [' ', ...briefCacheState(cache, now)];
  const name = state.isDemo ? 'demo' : projectName(state.shown?.session.cwd ?? null);
  return paint([`${formatSize(context.tokens, !context.isMeasured)} ${context.zone}`, ...countdown, ` ${name}`], {
    hasColor: false,
    isAscii: false,
  });
}

/** Reaches a user who is looking at another pane: by title, bell and notification. Returns the way to stop. */
export function startSignals(store: Store, signals: Signals, { variables }: Environment): () => void {
  const alerts = new Alerts();
  let title = '';
  const signal = (state: State) => {
    const alert = alerts.next(state);
    const earlier = title;
    title = signals.title ? titleOf(state) : '';
    const codes = [
      title !== earlier && (earlier ? '' : SAVE_TITLE) + titleCode(title),
      alert && signals.notify && notificationCode(alert, variables),
      alert && signals.bell && BELL,
    ].filter(Boolean);
    if (codes.length) process.stdout.write(codes.join(''));
  };
  signal(store.getState());
  const unsubscribe = store.subscribe(signal);
  return () => {
    unsubscribe();
    if (title) process.stdout.write(titleCode('') + RESTORE_TITLE);
    title = '';
  };
}
