import { memoize } from '../../collections/memoize.ts';
import type { Prices } from '../../models/model.ts';
import { dollars, writePrice } from '../../models/prices.ts';
import { isSameModel, resolveModel } from '../../models/resolve.ts';
import type { Call, Layer } from '../../session/events.ts';
import type { LoggedRequest } from '../../session/request.ts';
import { formatDuration } from '../../text/format.ts';
import { inputCost } from '../cost/bill.ts';
import { pricesFor } from '../cost/prices-in-force.ts';
import type { Gauge, Rules } from '../gauge.ts';
import type { CacheRule, CacheRules } from '../policy.ts';
import { idleRiskOf, renewalTime } from './status.ts';

export type Cause = 'ttl' | 'model' | Layer | 'settings' | 'upgrade' | 'unexplained';

export interface Loss {
  cause: Cause;
  detail: string;
  lostTokens: number;
}

export interface Miss extends Loss {
  request: LoggedRequest;
  extraUsd: number | null;
}

export const CAUSES: Record<Cause, { name: string; remedy: string }> = {
  ttl: {
    name: 'expired',
    remedy: 'Compact or start a new session before a long break, while the cache is still warm.',
  },
  model: {
    name: 'model',
    remedy: 'Each model has its own cache. Switch at the start of a task, or just after compacting.',
  },
  tools: {
    name: 'tools',
    remedy: 'Add or remove MCP servers and deny tools between sessions, or keep their schemas deferred.',
  },
  system: {
    name: 'system',
    remedy: 'Keep the output style and prompt flags the same for a session, also when you resume it.',
  },
  messages: {
    name: 'messages',
    remedy: 'Look for a hook or plugin that rewrites messages, or an edit to instruction files before a resume.',
  },
  settings: {
    name: 'settings',
    remedy: 'Set effort, thinking and speed at the start of a task, or just after compacting.',
  },
  upgrade: { name: 'upgrade', remedy: 'Compact before you upgrade the client, or start a new session after it.' },
  unexplained: {
    name: 'unexplained',
    remedy: 'The provider may have dropped the entry; there is nothing to fix unless it repeats.',
  },
};

/** It says all that there is to know, so no more is looked for. */
export const isPlain = (cause: Cause): boolean => ['ttl', 'model', 'settings', 'upgrade'].includes(cause);

const DIAGNOSES: Record<Layer, string> = {
  tools: 'the API reported changed tool definitions',
  system: 'the API reported a changed system prompt',
  messages: 'the API reported a change to an earlier message',
};

function changedSettings(previous: LoggedRequest, request: LoggedRequest): string {
  const before = previous.settings;
  return Object.entries(request.settings)
    .filter(([name, value]) => name in before && before[name] !== value)
    .map(([name, value]) =>
      `${before[name]}${value}`.length > 30 ? `${name} changed` : `${name} ${before[name]} → ${value}`,
    )
    .join(', ');
}

/** Only evidence names a cause, the firmest first. `last` is the request before it in time, which renewed the cache. */
function explain(
  request: LoggedRequest,
  previous: LoggedRequest,
  last: LoggedRequest,
  rule: CacheRule,
): [Cause, detail: string] {
  if (!isSameModel(previous.model, request.model))
    return ['model', `${resolveModel(previous.model).name} → ${resolveModel(request.model).name}`];
  const idle = request.sentAt - renewalTime(last, rule);
  const idleRisk = idleRiskOf(last, rule);
  const ttlSeconds = idleRisk?.from ?? last.ttlSeconds;
  if (ttlSeconds && idle > ttlSeconds * 1000)
    return [
      'ttl',
      `idle for ${formatDuration(idle)}${idleRisk ? '' : `; the cache lasts ${formatDuration(ttlSeconds * 1000)}`}`,
    ];
  if (request.change) return [request.change.layer, request.change.detail];
  if (request.diagnosis) return [request.diagnosis, DIAGNOSES[request.diagnosis]];
  const settings = changedSettings(previous, request);
  if (settings) return ['settings', settings];
  const [from, to] = [previous, request].map(({ setup }) => setup.clientVersion);
  return from && to && from !== to
    ? ['upgrade', `client ${from} → ${to}`]
    : ['unexplained', 'nothing on record changed'];
}

export function extraCost(lostTokens: number, call: Call, prices: Prices): number {
  const beyondReading = inputCost(call, prices) - dollars(call.contextTokens, prices.cacheRead);
  return Math.max(
    0,
    Math.min(beyondReading, dollars(lostTokens, writePrice(prices, call.ttlSeconds) - prices.cacheRead)),
  );
}

/** What a request lost, and why. `last` is the request before it in the file. No setting bears on this. */
export function lossOf(request: LoggedRequest, last: LoggedRequest, rules: CacheRules): Loss | null {
  const { previous, follows } = request;
  if (!previous || follows === 'compaction' || follows === 'clearing') return null;
  const rule = rules(request.model);
  const readable = Math.min(previous.cachedTokens, request.contextTokens, request.intactTokens ?? Infinity);
  const lostTokens = readable - request.cacheReadTokens;
  if (lostTokens < rule.missTokens || lostTokens <= readable * rule.missShare) return null;
  const [cause, detail] = explain(request, previous, last, rule);
  return { cause, detail, lostTokens };
}

function findMisses(requests: readonly LoggedRequest[], rules: Rules): Miss[] {
  const misses: Miss[] = [];
  requests.forEach((request, at) => {
    const loss = lossOf(request, requests[at - 1] ?? request, rules.policy.cache);
    if (!loss) return;
    const prices = pricesFor(request, rules);
    misses.push({ ...loss, request, extraUsd: prices && extraCost(loss.lostTokens, request, prices) });
  });
  return misses;
}

export const missesOf = memoize(({ requests, inputs }: Gauge) => findMisses(requests, inputs));
export const missesByRequest = memoize(
  (context: Gauge) => new Map(missesOf(context).map((miss) => [miss.request, miss])),
);

/** Null if any of them has no price: a part would read as the whole. */
export function missCost(misses: readonly Miss[]): number | null {
  return misses.reduce<number | null>(
    (sum, { extraUsd }) => (sum === null || extraUsd === null ? null : sum + extraUsd),
    0,
  );
}
