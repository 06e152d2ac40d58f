import type { Prices } from '../models/model.ts';
import type { Setup } from '../session/events.ts';
import type { LoggedRequest, WindowEvidence } from '../session/request.ts';

export interface Limits {
  modelWindow: number;
  /** The window in effect: what the harness itself divides by. */
  window: number;
  windowSource: string;
  /** Nothing on record says what the window is. */
  isAssumed: boolean;
  compactAt: number | null;
}

export interface CacheRule {
  /** A miss loses at least this many tokens, and more than this share of what it could have read. */
  missTokens: number;
  missShare: number;
  /** Where the cache has no sharp TTL: the idle seconds from which a miss is possible, likely and very likely. */
  idleRisk?: { from: number; medium: number; high: number };
  /** The same, for a gateway that reports reads but no writes, and so no TTL. */
  untieredRisk?: CacheRule['idleRisk'];
  /** The cache misses often by itself, so misses are reported but are no cause for advice. */
  missesByItself?: boolean;
  /** The provider now and then answers one request from a machine that lacks its cache. */
  hasOneOffMisses?: boolean;
}

/** The rule for a request to this model. */
export type CacheRules = (model: string) => CacheRule;

/** What a compaction is like in one harness. `npm run compactions` fits the sizes. */
export interface CompactionModel {
  /** All that follows the session's opening afterwards: the summary, and what the client attaches to it. */
  carriedTokens: number;
  /** The share of the conversation that is kept word for word, on top of that. */
  keptShare: number;
  /** Files from the old context that the agent reads again. */
  rereadTokens: number;
  /** The cache tier to which the request for the summary writes; null where there are no tiers. */
  ttlSeconds: number | null;
  /** Set where that request is a new prompt, which no cache has: its size as a share of the conversation. */
  uncachedShare?: number;
}

/** What the running client said of its cache after the request with `contextTokens`. */
export interface ClientCache {
  contextTokens: number;
  reportedAt: number;
  isWarm: boolean;
  expiresAt: number | null;
}

/** Where harnesses differ, as data from the harness, so that nothing downstream asks which one it is. */
export interface Policy {
  limits(evidence: WindowEvidence, windowOverride: number | undefined): Limits;
  cache: CacheRules;
  commands: { compact: string; takesInstructions: boolean; clear: string };
  compaction: CompactionModel;
  clientCache?: ClientCache;
  /** The `TARIFF` flags of the clouds that the client's settings point at a regional endpoint. */
  regionalClouds?: number;
  /** The size from which the client compacts an idle session by itself, just before its cache expires. */
  idleCompactsFrom?(setup: Setup, ttlSeconds: number | null): number | null;
  /** Until when the client would keep this request's prompt in the cache by itself, if it is open. */
  renewsUntil?(request: LoggedRequest, prices: Prices, isWorking: boolean): number | null;
  /** From the client's own catalogue, for a model that the table lacks. */
  clientPrices?(model: string): Prices | null;
  /** The client's own reading of its window, where that is worked out in another way than ours. */
  ownGauge?(request: LoggedRequest, setup: Setup): string;
  /** The transcript was written on this machine, so the config here is the one that it ran with. */
  isOwn: boolean;
  /** The files, other than the transcript, that all this was read from. */
  sources: readonly string[];
}
