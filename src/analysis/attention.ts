import type { Category } from '../session/categories.ts';
import type { Activity } from './activity.ts';
import { type Advice, type Situation, verdictsOn } from './advice/rules.ts';
import type { CacheStatus } from './cache/status.ts';
import type { ContextOverview } from './context.ts';

/** Below this, letting a cache go cold is not worth a word. */
const VALUABLE = { usd: 0.25, tokens: 50_000 };

/** What the next request would cost on top, if the cache went cold first. */
export const coldExtraUsd = ({ warmUsd, rewriteUsd }: CacheStatus): number | null =>
  warmUsd === null || rewriteUsd === null ? null : rewriteUsd - warmUsd;

/** Compacting is no help to a session that is held up in mid-turn. An answer is. */
export function isBlockedUntilCold({ cache, context }: Situation, activity: Activity | null): boolean {
  const usd = coldExtraUsd(cache);
  const isValuable = usd === null ? context.nextTokens >= VALUABLE.tokens : usd >= VALUABLE.usd;
  return activity?.state === 'waiting' && cache.state === 'expiring' && isValuable;
}

/** The one thing to say of a running session. */
export const briefAdvice = (
  situation: Situation,
  activity: Activity | null,
): Pick<Advice, 'severity' | 'brief'> | undefined =>
  isBlockedUntilCold(situation, activity)
    ? { severity: 'urgent', brief: 'answer before the cache expires' }
    : verdictsOn(situation)[0];

/** The label of the first tool call that has no result yet. */
function openCallOf({ moment: { pending } }: ContextOverview): string | undefined {
  const labelsOf = (category: Category) =>
    pending.flatMap(({ item }) => (item.category === category ? item.label : []));
  const answered = labelsOf('toolResults');
  return labelsOf('toolCalls').find((label) => {
    const at = answered.indexOf(label);
    if (at >= 0) answered.splice(at, 1);
    return at < 0;
  });
}

/** What a running session is doing, or the last thing that it said. */
export function doingOf(context: ContextOverview | null, { state, waitingFor }: Activity): string {
  const call = context && (openCallOf(context) ?? context.moment.turn?.tool);
  if (state === 'waiting') return [waitingFor, call].filter(Boolean).join(': ');
  if (state === 'working') return call ?? 'waiting for the model';
  if (context?.moment.isInterrupted) return 'interrupted';
  if (context?.moment.change === 'compaction') return 'compacted';
  const reply = context?.moment.pending.findLast(({ item }) => item.category === 'replies');
  return reply ? `said: ${reply.item.label}` : '';
}
