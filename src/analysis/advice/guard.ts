import { formatDollars, formatLimit, formatRough, formatTokens } from '../../text/format.ts';
import { type PricedOption, WORTH_FREEING } from '../cost/options.ts';
import { priceKindOf } from '../cost/prices-in-force.ts';
import type { Situation } from './rules.ts';

export const USUAL_GUARD_DOLLARS = 1;

export interface GuardQuestion {
  question: string;
  send: string;
  /** Null where it would free too little. */
  compact: string | null;
}

/** What to ask before a prompt goes to a cold cache. Null if it is not cold, or is cheap, or has no price. */
export function guardQuestion(
  { context, cache, options, compaction }: Situation,
  overDollars: number,
): GuardQuestion | null {
  if (cache.state !== 'cold' || !options || options.resumeCold.firstUsd <= overDollars) return null;
  const choice = (name: string, { firstUsd, eachUsd }: PricedOption) =>
    `${name}: ${formatDollars(firstUsd)}, then ${formatDollars(eachUsd)} a request`;
  return {
    question: `ctxtop: the cache is ${cache.isConfirmed ? '' : 'likely '}cold, so this prompt sends all ${formatTokens(context.nextTokens)} tokens again (${priceKindOf([context.moment.evidence.setup.model], context.inputs.preferences)} prices). Send it?`,
    send: choice('Send', options.resumeCold),
    compact: compaction.freedTokens >= WORTH_FREEING ? choice('Compact, then send', options.compact) : null,
  };
}

export function dumbZoneNotice({ context, compaction }: Situation): string | null {
  if (context.zone !== 'dumb' || compaction.freedTokens < WORTH_FREEING) return null;
  return `ctxtop: at ${formatTokens(context.nextTokens)} this session is in the dumb zone (from ${formatLimit(context.dumbFrom)}). ${context.inputs.policy.commands.compact} frees about ${formatRough(compaction.freedTokens)}.`;
}
