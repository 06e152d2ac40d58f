import type { Activity } from '../analysis/activity.ts';
import { type AdviceId, type Situation, verdictsOn } from '../analysis/advice/rules.ts';
import { coldExtraUsd, isBlockedUntilCold } from '../analysis/attention.ts';
import type { Gauge } from '../analysis/gauge.ts';
import { situationAt } from '../analysis/overview.ts';
import { limitsAt, windowName } from '../analysis/plan-limits.ts';
import { memoize } from '../collections/memoize.ts';
import { formatDollars, formatMinutes, formatTokens } from '../text/format.ts';
import { projectName, toLabel } from '../text/plain-text.ts';
import { isSnoozed, liveOverview, shownActivity, shownLimits } from './selectors.ts';
import type { State } from './store.ts';

export interface Alert {
  /** Names the event, and is the same in every ctxtop that sees it. */
  id: string;
  message: string;
}

/** An estimate can step back across the line, which must not count as leaving the zone. */
const REARM_SHARE = 0.9;

/** Settings and other dialogs that the user opens are closed again within this. */
const DIALOG_MS = 120_000;

interface Watched {
  id: string;
  name: string;
  activity: Activity | null;
  situation: Situation | null;
  isOnScreen: boolean;
}

const nameOf = (folder: string | null, title: string) =>
  [projectName(folder), title && `"${toLabel(title, 40)}"`].filter(Boolean).join(' ');

/** The session on screen, and those on the board. */
export const watchedIn = memoize((state: State): Watched[] => {
  const { shown, board, now } = state;
  const others = (board?.cards ?? []).filter(({ row }) => row.id !== shown?.session.id);
  const own = shown && {
    id: shown.session.id,
    name: nameOf(shown.session.cwd, shown.session.title),
    activity: shownActivity(state),
    situation: liveOverview(state),
    isOnScreen: true,
  };
  return [
    ...(own ? [own] : []),
    ...others.map(({ row, activity, context }) => ({
      id: row.id,
      name: nameOf(row.project, row.title()),
      activity,
      situation: context && situationAt(context, context.opening, now, () => true),
      isOnScreen: false,
    })),
  ];
});

function expiryOf({ situation, activity }: Watched): string | null {
  if (!situation || activity?.state === 'ended') return null;
  const usd = coldExtraUsd(situation.cache);
  const stake = usd === null ? '' : `, which costs ${formatDollars(usd)}`;
  if (isBlockedUntilCold(situation, activity)) return `still needs you, and its cache is about to go cold${stake}.`;
  const isDue = verdictsOn(situation).some(({ id, severity }) => id === 'compact-before-expiry' && severity !== 'info');
  return isDue ? `has a cache that is about to go cold${stake}. Compact before a break.` : null;
}

function paceAlerts(state: State): Alert[] {
  const own =
    state.shown && state.cursor === null ? [{ name: state.shown.harness.name, limits: shownLimits(state) }] : [];
  const plans = (state.board?.plans ?? []).map(({ name, readings }) => ({
    name,
    limits: limitsAt(readings, state.now),
  }));
  return [...plans, ...own].flatMap(({ name, limits }) =>
    limits.flatMap((limit) => {
      const { reachedAt, resetsAt, windowMinutes, usedPercent } = limit;
      if (reachedAt === null || resetsAt === null) return [];
      return {
        // The reset wavers by seconds, and tells accounts apart well enough.
        id: `limit ${name.split(' ')[0]} ${windowMinutes} ${Math.round(resetsAt / 600_000)}`,
        message: `${name}: ${Math.floor(usedPercent)}% of the ${windowName(limit)} limit is used. At this pace it is full in about ${formatMinutes(reachedAt - state.now)}, and it resets in ${formatMinutes(resetsAt - state.now)}.`,
      };
    }),
  );
}

/** Says when something has just happened that is worth a bell, once for each event. */
export class Alerts {
  /** When ctxtop started. A wait that began before it is no news. */
  readonly #startedAt: number;
  readonly #given = new Set<string>();
  /** The sessions that have been seen outside the dumb zone. */
  readonly #armed = new Map<string, boolean>();

  constructor(startedAt: number) {
    this.#startedAt = startedAt;
  }

  next(state: State): Alert[] {
    if (state.isDemo) return [];
    const alerts = [...watchedIn(state).flatMap((watched) => this.#alertsOn(watched, state)), ...paceAlerts(state)];
    return alerts.filter(({ id }) => this.#given.size < this.#given.add(id).size);
  }

  #alertsOn(watched: Watched, state: State): Alert[] {
    const { id, name, activity, situation, isOnScreen } = watched;
    const isWanted = (advice: AdviceId) => !isOnScreen || !isSnoozed(state, advice);
    const alerts: Alert[] = [];
    const add = (event: string, words: string) => alerts.push({ id: `${id} ${event}`, message: `${name} ${words}` });
    const isOverlooked = !activity?.isInDialog || state.now - (activity.since ?? 0) >= DIALOG_MS;
    if (activity?.state === 'waiting' && (activity.since ?? Infinity) > this.#startedAt && isOverlooked)
      add(
        `waits ${activity.since ?? situation?.context.moment.latest?.id}`,
        `needs you${activity.waitingFor && `: ${activity.waitingFor}`}.`,
      );
    if (!situation) return alerts;
    const { context } = situation;
    if (this.#hasEnteredDumbZone(id, context) && isWanted('compact-dumb-zone')) {
      const lastOutside = context.requests.findLast(({ contextTokens }) => contextTokens < context.dumbFrom);
      add(`dumb ${lastOutside?.id}`, `has entered the dumb zone, at ${formatTokens(context.nextTokens)} tokens.`);
    }
    const expiry = isWanted('compact-before-expiry') && expiryOf(watched);
    if (expiry) add(`expires ${context.moment.latest?.id}`, expiry);
    return alerts;
  }

  #hasEnteredDumbZone(id: string, { zone, nextTokens, dumbFrom }: Gauge): boolean {
    const wasArmed = this.#armed.get(id);
    this.#armed.set(id, zone !== 'dumb' && (wasArmed !== false || nextTokens < dumbFrom * REARM_SHARE));
    return wasArmed === true && zone === 'dumb';
  }
}
