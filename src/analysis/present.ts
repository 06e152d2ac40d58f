import { SETUP_CATEGORIES } from '../session/categories.ts';
import type { Setup } from '../session/events.ts';
import { sumTokens } from '../session/ledger/entries.ts';
import { startupEntry } from '../session/ledger/preamble.ts';
import { windowOf } from '../session/ledger/window-state.ts';
import type { Standing } from '../session/log-state.ts';
import { type Moment, replyOf, type Session } from '../session/session.ts';
import type { Policy } from './policy.ts';

export interface Predecessor {
  setup: Setup;
  openingTokens: number;
}

/** The client may report a moment after it has written a response. */
const REPORT_LAG_MS = 1000;

function beforeFirstRequest(moment: Moment, { setup, openingTokens }: Predecessor): Moment {
  const { evidence, pending, window } = moment;
  const recorded = sumTokens(
    pending.filter(({ item }) => SETUP_CATEGORIES.has(item.category) && item.category !== 'reminders'),
  );
  return {
    ...moment,
    evidence: evidence.setup.model ? evidence : { ...evidence, setup },
    window: window.preamble.length ? window : windowOf([startupEntry(Math.max(0, openingTokens - recorded))], []),
  };
}

/**
 * A rewind is written down only with the next prompt, but the client tells its status line the earlier size at once.
 * This is that size, where the client has told of one that the transcript does not end with.
 */
export function sizeRewoundTo(standing: Standing, { clientCache }: Policy): number | null {
  const { request, change, sendingSince, opensTurn } = standing;
  if (!request || !clientCache || change !== null || sendingSince !== null || opensTurn) return null;
  const isLater = clientCache.reportedAt >= request.answeredAt + REPORT_LAG_MS;
  return isLater && clientCache.contextTokens !== request.contextTokens ? clientCache.contextTokens : null;
}

function afterUnrecordedRewind(moment: Moment, policy: Policy): Moment {
  const tokens = sizeRewoundTo(moment, policy);
  let earlier = tokens === null ? null : moment.request;
  while (earlier && earlier.contextTokens !== tokens) earlier = earlier.previous;
  if (!earlier) return moment;
  return { ...moment, window: earlier.context, pending: replyOf(earlier), request: earlier, change: 'rewind' };
}

/** The session now, with what is known from outside its transcript. */
export function presentMoment(session: Session, policy: Policy, predecessor?: Predecessor): Moment {
  const moment = session.present();
  return predecessor && !moment.latest
    ? beforeFirstRequest(moment, predecessor)
    : afterUnrecordedRewind(moment, policy);
}
