import type { Prices } from '../../models/model.ts';
import { dollars, writePrice } from '../../models/prices.ts';
import { isSameModel, resolveModel } from '../../models/resolve.ts';
import type { Setup } from '../../session/events.ts';
import type { LoggedRequest } from '../../session/request.ts';
import { pricesFor } from '../cost/prices-in-force.ts';
import type { Gauge } from '../gauge.ts';
import type { CacheRule } from '../policy.ts';

export type CacheState = 'warm' | 'expiring' | 'cold' | 'off' | 'unknown';
export type MissRisk = 'low' | 'medium' | 'high';

/** What the cache's state rests on, apart from the clock. */
export interface CacheTiming {
  ttlSeconds: number | null;
  /** When the request that last renewed it was sent. */
  renewedAt: number;
  /** The client's own figure, where it has given one since. */
  expiresAt?: number;
}

export interface CacheClock {
  state: CacheState;
  ttlSeconds: number | null;
  expiresAt: number | null;
  /** Set where the cache has no sharp TTL. */
  missRisk: MissRisk | null;
  idleMs: number;
  /** Set while the client is due to renew it by itself: when it would expire in the end. */
  renewedUntil?: number;
}

export interface CacheStatus extends CacheClock {
  /** A change that has made it cold, whatever the clock says. */
  invalidation: string | null;
  /** The client has said that it is cold. Otherwise a call that left no record may have renewed it. */
  isConfirmed: boolean;
  hitRatio: number | null;
  /** How much of the next request a warm cache holds. */
  readableTokens: number;
  /** The next request's input, with the cache warm and with it cold. */
  warmUsd: number | null;
  rewriteUsd: number | null;
}

/** No model caches less than this minimum, so a smaller prompt without cache figures says nothing. */
const LARGEST_CACHE_MINIMUM = 4096;
const LONGEST_WARNING_MS = 300_000;
const RISK_STATES = { low: 'warm', medium: 'expiring', high: 'cold' } as const;

const UNKNOWN: CacheClock = { state: 'unknown', ttlSeconds: null, expiresAt: null, missRisk: null, idleMs: 0 };

export function cacheClock(timing: CacheTiming, { idleRisk }: Pick<CacheRule, 'idleRisk'>, now: number): CacheClock {
  const { ttlSeconds, renewedAt } = timing;
  const idleMs = Math.max(0, now - renewedAt);
  if (idleRisk) {
    const missRisk = idleMs >= idleRisk.high * 1000 ? 'high' : idleMs >= idleRisk.medium * 1000 ? 'medium' : 'low';
    return { ...UNKNOWN, state: RISK_STATES[missRisk], missRisk, idleMs };
  }
  if (ttlSeconds === null) return UNKNOWN;
  const expiresAt = timing.expiresAt ?? renewedAt + ttlSeconds * 1000;
  const warnsAt = expiresAt - Math.min((ttlSeconds * 1000) / 5, LONGEST_WARNING_MS);
  const state = now >= expiresAt ? 'cold' : now >= warnsAt ? 'expiring' : 'warm';
  return { state, ttlSeconds, expiresAt, missRisk: null, idleMs };
}

function invalidationOf({ model, effort }: Setup, latest: LoggedRequest): string | null {
  if (model && !isSameModel(model, latest.model)) return `model changed to ${resolveModel(model).name}`;
  const before = latest.setup.effort;
  return effort !== before && effort !== null ? `effort changed to ${effort}` : null;
}

/** Set where this request's cache has no sharp TTL. */
export const idleRiskOf = (request: LoggedRequest, rule: CacheRule): CacheRule['idleRisk'] =>
  request.ttlSeconds === null
    ? (rule.idleRisk ?? (request.readTokensSoFar ? rule.untieredRisk : undefined))
    : undefined;

/** A TTL runs from the sending. The graded risks were measured from the end of the response. */
export const renewalTime = (request: LoggedRequest, rule: CacheRule): number =>
  Math.max(request.renewedAt ?? 0, idleRiskOf(request, rule) ? request.answeredAt : request.sentAt);

function cacheTiming({ moment, inputs }: Gauge): CacheTiming | null {
  const { latest, sendingSince } = moment;
  if (!latest) return null;
  const client = inputs.policy.clientCache;
  const { cache, compaction } = inputs.policy;
  // In a replay, the renewals that followed the request have not happened yet.
  const lastRenewal = renewalTime(moment.isPresent ? latest : { ...latest, renewedAt: 0 }, cache(latest.model));
  const compactedAt = compaction.uncachedShare ? 0 : (moment.compactedAt ?? 0);
  const renewedAt = sendingSince ?? Math.max(compactedAt, lastRenewal);
  const isCurrent =
    moment.isPresent && (sendingSince ?? moment.compactedAt) === null && client?.contextTokens === latest.contextTokens;
  return { ttlSeconds: latest.ttlSeconds, renewedAt, expiresAt: (isCurrent && client.expiresAt) || undefined };
}

/** The prices that the next request would pay if its prompt had this size. */
export function nextPrices({ moment, inputs }: Gauge, contextTokens: number, now: number): Prices | null {
  const { latest, evidence } = moment;
  const model = evidence.setup.model ?? latest?.model ?? '';
  return pricesFor({ model, contextTokens, sentAt: now, tariff: latest?.tariff ?? 0 }, inputs);
}

/** A renewal is made at nine tenths of the lifetime. By this share it is overdue, so the client has closed. */
const RENEWAL_OVERDUE_SHARE = 0.95;

function withRenewals(clock: CacheClock, context: Gauge, now: number): CacheClock {
  const { moment, inputs } = context;
  const { expiresAt, ttlSeconds, idleMs } = clock;
  if (!inputs.policy.renewsUntil || !moment.isPresent || moment.change || !moment.request) return clock;
  if (!expiresAt || !ttlSeconds || idleMs > ttlSeconds * 1000 * RENEWAL_OVERDUE_SHARE) return clock;
  const prices = nextPrices(context, moment.request.contextTokens, now);
  const renewedUntil =
    (prices && inputs.policy.renewsUntil(moment.request, prices, moment.turn?.isUnderWay ?? false)) ?? 0;
  // Each renewal comes a little late, so the last one may not be made.
  return renewedUntil > expiresAt + ttlSeconds * 500 ? { ...clock, state: 'warm', renewedUntil } : clock;
}

export function cacheStatus(context: Gauge, now: number): CacheStatus {
  const { moment, nextTokens, inputs } = context;
  const { latest, request, change } = moment;
  const timing = cacheTiming(context);
  if (!latest || !timing)
    return {
      ...UNKNOWN,
      invalidation: null,
      isConfirmed: false,
      hitRatio: null,
      readableTokens: 0,
      warmUsd: null,
      rewriteUsd: null,
    };
  const idleRisk = idleRiskOf(latest, inputs.policy.cache(latest.model));
  const clock = withRenewals(cacheClock(timing, { idleRisk }, now), context, now);
  const isCaching = clock.state !== 'unknown';
  const invalidation = isCaching && moment.sendingSince === null ? invalidationOf(moment.evidence.setup, latest) : null;
  const isConfirmed =
    timing.expiresAt !== undefined && inputs.policy.clientCache?.isWarm === false && now >= timing.expiresAt;
  const isOff = !isCaching && !latest.cachedTokens && latest.contextTokens > LARGEST_CACHE_MINIMUM;

  const prices = nextPrices(context, nextTokens, now);
  const isRebuilt = !request || change === 'compaction' || change === 'clearing';
  const read = isOff
    ? 0
    : Math.min(
        nextTokens,
        isRebuilt ? context.keptPreambleTokens : idleRisk ? request.contextTokens : request.cachedTokens,
      );
  return {
    ...clock,
    state: isOff ? 'off' : invalidation ? 'cold' : clock.state,
    missRisk: invalidation && clock.missRisk ? 'high' : clock.missRisk,
    expiresAt: invalidation ? null : clock.expiresAt,
    renewedUntil: invalidation ? undefined : clock.renewedUntil,
    invalidation,
    isConfirmed,
    readableTokens: read,
    hitRatio: latest.readTokensSoFar / latest.promptTokensSoFar,
    warmUsd:
      prices && dollars(read, prices.cacheRead) + dollars(nextTokens - read, writePrice(prices, clock.ttlSeconds)),
    rewriteUsd: prices && dollars(nextTokens, writePrice(prices, clock.ttlSeconds)),
  };
}

export const isWarmState = (state: CacheState): boolean => state === 'warm' || state === 'expiring';
