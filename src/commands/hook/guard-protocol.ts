import type { GuardQuestion } from '../../analysis/advice/guard.ts';

/** Our own event, which the guard's mod sends. An installed mod may be older than the ctxtop that answers it. */
export const GUARD_EVENT = 'CtxtopGuard';

export interface GuardAnswer extends GuardQuestion {
  /** The same for as long as the cache stays cold. */
  key: string;
  instructions: string;
}
