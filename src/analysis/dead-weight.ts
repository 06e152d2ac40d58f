import { memoize } from '../collections/memoize.ts';
import type { Item } from '../session/events.ts';
import { type Entry, sumTokens } from '../session/ledger/entries.ts';
import type { ContextOverview } from './context.ts';
import { failingCheckOf } from './failing-check.ts';

export type Waste = 'read again' | 'rewritten' | 'repeated' | 'failed';

export interface DeadWeight {
  reasons: ReadonlyMap<Item, Waste>;
  entries: readonly Entry[];
  tokens: number;
  /** Large enough to be worth a word. In nearly every real session it is not. */
  isLarge: boolean;
}

const LARGE_SHARE = 0.05;
/** Two short acknowledgements may well be the same without either being a repeat. */
const SMALLEST_REPEAT = 100;
/** A client may answer a second read with a note that nothing changed, which replaces nothing. */
const FULL_COPY_SHARE = 0.5;

/** Tool output that the model no longer needs, judged from the newest back. The latest failure is still news, as is a check that still fails. */
export const deadWeightOf = memoize((context: ContextOverview): DeadWeight => {
  const { entries } = context;
  const stillFailing = failingCheckOf(context)?.result;
  const reasons = new Map<Item, Waste>();
  const laterReads = new Map<string, number>();
  const rewritten = new Set<string>();
  const laterOutput = new Set<number>();
  const results = entries.filter(({ item }) => item.category === 'toolResults');
  const newest = results.at(-1)?.item.since;
  for (const { item, tokens } of results.reverse()) {
    const { action, digest } = item;
    // Only the same stretch: a plain read of a long file stops short of its end.
    const stretch = `${action?.target}\n${action?.range ?? ''}`;
    const laterCopy = laterReads.get(stretch) ?? 0;
    if (item.hasFailed) {
      if (item.since !== newest && item !== stillFailing) reasons.set(item, 'failed');
    } else if (action?.kind === 'read' && rewritten.has(action.target)) reasons.set(item, 'rewritten');
    else if (action?.kind === 'read' && laterCopy > tokens * FULL_COPY_SHARE) reasons.set(item, 'read again');
    else if (digest && tokens >= SMALLEST_REPEAT && laterOutput.has(digest)) reasons.set(item, 'repeated');
    if (item.hasFailed) continue;
    if (digest) laterOutput.add(digest);
    if (action?.kind === 'write') rewritten.add(action.target);
    if (action?.kind === 'read' && action.target)
      laterReads.set(stretch, Math.max(tokens, laterReads.get(stretch) ?? 0));
  }
  const dead = entries.filter(({ item }) => reasons.has(item));
  const tokens = sumTokens(dead);
  return { reasons, entries: dead, tokens, isLarge: tokens > context.tokens * LARGE_SHARE };
});
