import { type CacheClock, type CacheState, type CacheStatus, isWarmState } from '../../analysis/cache/status.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import { type PriceKind, priceKindOf } from '../../analysis/cost/prices-in-force.ts';
import type { Overview } from '../../analysis/overview.ts';
import { formatCountdown, formatDollars, formatDuration, formatMinutes, formatShare } from '../../text/format.ts';
import { firstFitting, joinFitting, type Line, muted, strong, styled } from '../primitives/line.ts';
import type { Role } from '../primitives/theme.ts';

const STATE_ROLES: Record<CacheState, Role> = {
  warm: 'good',
  expiring: 'warning',
  cold: 'danger',
  off: 'muted',
  unknown: 'muted',
};

/** Minutes until expiry is near, so that a waiting screen seldom changes. */
function timeLeft({ state, expiresAt, ttlSeconds }: CacheClock, now: number): string {
  const left = Math.min((expiresAt ?? now) - now, (ttlSeconds ?? 0) * 1000);
  return state === 'expiring' ? formatCountdown(left) : formatDuration(left);
}

const markOf = (state: CacheState) => (isWarmState(state) ? '●' : '○');

const marked = (state: CacheState, words: string) => styled(STATE_ROLES[state], `${markOf(state)} ${words}`);

/** For a status line or a title. */
export function briefCacheState(cache: CacheClock, now: number): Line {
  const { state, missRisk, expiresAt } = cache;
  if (cache.renewedUntil) return [marked(state, 'renews')];
  return [
    marked(
      state,
      missRisk ? `${missRisk} miss risk` : expiresAt !== null && state !== 'cold' ? timeLeft(cache, now) : state,
    ),
  ];
}

/** For a column, which counts minutes only. */
export function tightCacheState(
  { state, missRisk, expiresAt, ttlSeconds, renewedUntil }: CacheClock,
  now: number,
): Line {
  if (renewedUntil) return [marked(state, 'renews')];
  const left =
    expiresAt === null || state === 'cold' ? state : formatMinutes(Math.min(expiresAt - now, (ttlSeconds ?? 0) * 1000));
  return state === 'unknown' ? [] : [marked(state, missRisk && state === 'expiring' ? 'risky' : left)];
}

function cacheState(cache: CacheStatus, now: number): Line {
  const { state, ttlSeconds, expiresAt, missRisk, idleMs, invalidation } = cache;
  const said = (words: string) => marked(state, words);
  if (invalidation) return [said('cold'), muted(`: ${invalidation}`)];
  if (missRisk)
    return [said(`${missRisk} miss risk`), muted(idleMs < 60_000 ? '' : ` after ${formatDuration(idleMs)} idle`)];
  if (cache.renewedUntil)
    return [said(state), muted(`: the client renews it, up to ${formatMinutes(cache.renewedUntil - now)}`)];
  if (state === 'off') return [said('off'), muted(': nothing is being cached')];
  if (ttlSeconds === null || expiresAt === null) return [said(state)];
  if (state !== 'cold')
    return [said(state), ` ${timeLeft(cache, now)}`, muted(` left of ${formatDuration(ttlSeconds * 1000)}`)];
  const since = now - expiresAt;
  return [
    said(cache.isConfirmed ? 'cold' : 'likely cold'),
    muted(since < 60_000 ? ' just now' : `, expired ${formatDuration(since)} ago`),
  ];
}

function nextRequestCost({ state, warmUsd, rewriteUsd }: CacheStatus): Line {
  if (warmUsd === null || rewriteUsd === null) return [];
  if (!isWarmState(state)) return [muted('next request '), formatDollars(rewriteUsd)];
  return [muted('next request '), formatDollars(warmUsd), muted(', or '), formatDollars(rewriteUsd), muted(' cold')];
}

export const priceKind = ({ inputs, moment }: ContextOverview): PriceKind =>
  priceKindOf([moment.evidence.setup.model], inputs.preferences);

export function drawCacheLine({ cache, now, context }: Overview, width: number): Line {
  const cost = nextRequestCost(cache);
  return joinFitting(width, [
    firstFitting(width, [strong('Cache'), '  ', ...cacheState(cache, now)], cacheState(cache, now)),
    cost,
    cache.hitRatio !== null && cache.state !== 'off' && [formatShare(cache.hitRatio), muted(' hits')],
    cost.length > 0 && [muted(`${priceKind(context)} prices`)],
  ]);
}
