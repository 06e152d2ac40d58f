import { memoize } from '../collections/memoize.ts';
import { isSameModel } from '../models/resolve.ts';
import { CATEGORIES, type Category } from '../session/categories.ts';
import { RETURN_TRIGGER, type Request } from '../session/request.ts';
import { missesByRequest } from './cache/misses.ts';
import type { ContextOverview } from './context.ts';

/** The most telling first. */
export const MARKS = ['compaction', 'rewind', 'model', 'miss', 'idle', 'prompt'] as const;
export type Mark = (typeof MARKS)[number];

const IDLE_MS = 10 * 60_000;

export const idleBefore = (request: Request, requests: readonly Request[]): number =>
  request.sentAt - (requests[request.index - 1]?.answeredAt ?? request.sentAt);

/** What happened just before each request. */
export const marksOf = memoize((context: ContextOverview): Mark[][] => {
  const misses = missesByRequest(context);
  return context.requests.map((request) => {
    const marks: Mark[] = [];
    if (request.follows === 'rewind' || request.trigger === RETURN_TRIGGER) marks.push('rewind');
    else if (request.follows === 'compaction') marks.push('compaction');
    if (request.previous && !isSameModel(request.previous.model, request.model)) marks.push('model');
    if (misses.has(request)) marks.push('miss');
    if (idleBefore(request, context.requests) >= IDLE_MS) marks.push('idle');
    if (request.prompt !== null) marks.push('prompt');
    return marks;
  });
});

export interface Turn {
  first: Request;
  requests: number;
  growth: number;
}

/** Largest first. What a compaction or a clearing took away is not set against a turn. */
export const turnsByGrowth = memoize(({ requests }: ContextOverview): Turn[] => {
  const turns: Turn[] = [];
  for (const request of requests) {
    if (request.prompt !== null || !turns.length) turns.push({ first: request, requests: 0, growth: 0 });
    const turn = turns.at(-1) as Turn;
    turn.requests++;
    if (request.previous && request.follows !== 'compaction')
      turn.growth += Math.max(0, request.contextTokens - request.previous.contextTokens);
  }
  return turns.filter((turn) => turn.growth > 0).sort((a, b) => b.growth - a.growth);
});

export interface Compaction {
  /** The first request after it. */
  request: Request;
  /** Null where the transcript begins with it. */
  before: number | null;
  after: number;
}

export const compactionsOf = (requests: readonly Request[]): Compaction[] =>
  requests.flatMap((request) =>
    request.follows === 'compaction' && request.trigger !== RETURN_TRIGGER
      ? [{ request, before: request.previous?.contextTokens ?? null, after: request.contextTokens }]
      : [],
  );

/** How each category changed from the previous request, the largest loss first. */
export function categoryChanges({
  context,
  previous,
}: Request): { category: Category; before: number; after: number }[] {
  return CATEGORIES.map((category) => ({
    category,
    before: previous?.context.totals[category] ?? 0,
    after: context.totals[category],
  }))
    .filter(({ before, after }) => before !== after)
    .sort((a, b) => b.before - b.after - (a.before - a.after));
}
