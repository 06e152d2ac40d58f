import { join } from 'node:path';
import { isRunningState } from '../analysis/activity.ts';
import { Alerts, watchedIn } from '../live/alerts.ts';
import { liveOverview } from '../live/selectors.ts';
import type { State, Store } from '../live/store.ts';
import { claimsIn } from '../platform/claims.ts';
import { cacheFolder, type Environment } from '../platform/environment.ts';
import { BELL, notificationCode, RESTORE_TITLE, SAVE_TITLE, titleCode } from '../platform/terminal-codes.ts';
import { briefCacheState } from '../render/panels/cache-line.ts';
import { paint } from '../render/primitives/paint.ts';
import { formatSize } from '../text/format.ts';
import { projectName } from '../text/plain-text.ts';

export interface Signals {
  bell: boolean;
  notify: boolean;
  title: boolean;
}

function ownTitle(state: State): string {
  const overview = liveOverview(state);
  if (!overview) return 'ctxtop';
  const { context, cache, now } = overview;
  const countdown = cache.state === 'unknown' ? [] : [' ', ...briefCacheState(cache, now)];
  const name = state.isDemo ? 'demo' : projectName(state.shown?.session.cwd ?? null);
  return paint([`${formatSize(context.tokens, !context.isMeasured)} ${context.zone}`, ...countdown, ` ${name}`], {
    colorDepth: 1,
    isAscii: false,
  });
}

function titleOf(state: State): string {
  const activities = state.isDemo ? [] : watchedIn(state).map(({ activity }) => activity);
  const waiting = activities.filter((activity) => activity?.state === 'waiting').length;
  const rest =
    state.view === 'sessions' && !state.isDemo
      ? `ctxtop: ${activities.filter(isRunningState).length} running`
      : ownTitle(state);
  return waiting ? `${waiting} ${waiting === 1 ? 'needs' : 'need'} you · ${rest}` : rest;
}

export interface Signaller {
  start(): void;
  /** Gives the terminal its own title back. What happens until the next start is signalled then. */
  stop(): void;
}

/** Reaches a user who is looking at another pane: by title, bell and notification. */
export function createSignaller(store: Store, signals: Signals, environment: Environment): Signaller {
  const [alerts, claim] = [new Alerts(Date.now()), claimsIn(join(cacheFolder(environment), 'alerts'))];
  let title = '';
  const signal = (state: State) => {
    const due = signals.bell || signals.notify ? alerts.next(state).filter(({ id }) => claim(id)) : [];
    const earlier = title;
    title = signals.title ? titleOf(state) : '';
    const codes = [
      title !== earlier && (earlier ? '' : SAVE_TITLE) + titleCode(title),
      ...due.map(({ message }) => signals.notify && notificationCode(message, environment.variables)),
      due.length > 0 && signals.bell && BELL,
    ].filter(Boolean);
    if (codes.length) process.stdout.write(codes.join(''));
  };
  let unsubscribe: (() => void) | undefined;
  return {
    start() {
      signal(store.getState());
      unsubscribe = store.subscribe(signal);
    },
    stop() {
      unsubscribe?.();
      if (title) process.stdout.write(titleCode('') + RESTORE_TITLE);
      title = '';
    },
  };
}
