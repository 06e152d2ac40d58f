import type { Prices } from '../../models/model.ts';
import type { Call } from '../../session/events.ts';
import type { OpeningSizes } from '../gauge.ts';
import type { Policy } from '../policy.ts';

/** A request of a past session, with its prices and what came before it. */
export interface PricedCall extends Call {
  prices: Prices;
  usd: number;
  lostTokens: number;
  /** It missed because the cache had expired. */
  hadExpired: boolean;
  followsCompaction: boolean;
  opensTurn: boolean;
}

/** The requests of one conversation within a period, in file order. */
export interface PricedConversation {
  calls: readonly PricedCall[];
  opening: OpeningSizes;
  policy: Policy;
  /** The prices of a call at another size, since some models charge more for a long prompt. */
  pricesAt(call: PricedCall, contextTokens: number): Prices;
}

export interface Saving {
  usd: number;
  /** How often the change would have made a difference. */
  times: number;
}
