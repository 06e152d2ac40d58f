import { formatTokens } from '../text/format.ts';
import { isSnoozed, liveOverview } from './selectors.ts';
import type { State } from './store.ts';

/** An estimate can step back across the line, which must not count as leaving the zone. */
const REARM_SHARE = 0.9;

/** Says when something has just happened that is worth a bell, once for each event. */
export class Alerts {
  #key: string | undefined;
  #isDumbZoneArmed = false;
  #warnedOfRequest: unknown;

  next(state: State): string | null {
    const overview = state.isDemo ? null : liveOverview(state);
    if (!overview) return null;
    const { zone, nextTokens, dumbFrom, moment } = overview.context;
    const hasEntered = this.#isDumbZoneArmed && zone === 'dumb' && state.shown?.source.key === this.#key;
    const isNewSession = state.shown?.source.key !== this.#key;
    this.#isDumbZoneArmed =
      zone !== 'dumb' && (isNewSession || this.#isDumbZoneArmed || nextTokens < dumbFrom * REARM_SHARE);
    this.#key = state.shown?.source.key;
    if (hasEntered)
      return isSnoozed(state, 'compact-dumb-zone')
        ? null
        : `${formatTokens(nextTokens)} tokens: the session has entered the dumb zone.`;

    const expiry = overview.advice.find(({ id, severity }) => id === 'compact-before-expiry' && severity !== 'info');
    if (
      !expiry ||
      isSnoozed(state, expiry.id) ||
      state.activity === 'ended' ||
      this.#warnedOfRequest === moment.latest?.id
    )
      return null;
    this.#warnedOfRequest = moment.latest?.id;
    return expiry.message;
  }
}
