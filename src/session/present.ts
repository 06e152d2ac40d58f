import { SETUP_CATEGORIES } from './categories.ts';
import { sumTokens } from './entries.ts';
import type { Setup } from './events.ts';
import { startupEntry } from './frame.ts';
import type { Surroundings } from './overview.ts';
import type { Policy } from './policy.ts';
import { type Moment, momentOf, type Session } from './session.ts';
import { windowOf } from './window-state.ts';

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
    window: window.frame.length ? window : windowOf([startupEntry(Math.max(0, openingTokens - recorded))], []),
  };
}

/** A rewind is written down only with the next prompt, but the client tells its status line the earlier size at once. */
function afterUnrecordedRewind(moment: Moment, { clientCache }: Policy): Moment {
  const { request, pending } = moment;
  const isQuiet =
    request !== null &&
    moment.change === null &&
    moment.sendingSince === null &&
    !pending.some(({ item }) => item.opensTurn);
  if (
    !isQuiet ||
    !clientCache ||
    clientCache.reportedAt < request.answeredAt + REPORT_LAG_MS ||
    clientCache.contextTokens === request.contextTokens
  )
    return moment;
  let earlier = request.previous;
  while (earlier && earlier.contextTokens !== clientCache.contextTokens) earlier = earlier.previous;
  if (!earlier) return moment;
  const { window, pending: reply } = momentOf(earlier);
  return { ...moment, window, pending: reply, request: earlier, change: 'rewind' };
}

/** The session now, with what is known from outside its transcript. */
export function presentMoment(session: Session, { predecessor, policy }: Surroundings): Moment {
  const moment = session.present();
  return predecessor && !moment.latest
    ? beforeFirstRequest(moment, predecessor)
    : afterUnrecordedRewind(moment, policy);
}
