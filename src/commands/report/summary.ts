import { type Cause, type Miss, missCost, missesOf } from '../../analysis/cache/misses.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import { type Bill, knownCost } from '../../analysis/cost/bill.ts';
import { bestCompaction } from '../../analysis/cost/hindsight.ts';
import { compactionsOf } from '../../analysis/timeline.ts';
import { groupBy } from '../../collections/group-by.ts';
import { legendOrder } from '../../render/panels/grid.ts';

import { CATEGORY_NAMES } from '../../render/primitives/theme.ts';
import { formatDollars, formatDuration, formatRough, formatShare, inSentence, plural } from '../../text/format.ts';

const MOSTLY_BECAUSE: Record<Cause, string> = {
  ttl: 'the cache expired during a break',
  model: 'the model was switched',
  tools: 'the tools changed',
  system: 'the system prompt changed',
  messages: 'an earlier message changed',
  settings: 'effort, thinking or speed was changed',
  upgrade: 'the client was upgraded',
  unexplained: 'of something that is not on record',
};

function sizeSentence(context: ContextOverview): string {
  const { requests, dumbFrom, tokens } = context;
  const peak = requests.reduce((most, { contextTokens }) => Math.max(most, contextTokens), 0);
  const dumb = requests.filter(({ contextTokens }) => contextTokens >= dumbFrom).length;
  const zone = dumb
    ? `, and ${formatShare(dumb / requests.length)} of the requests were in the dumb zone`
    : ', short of the dumb zone';
  const [largest] = legendOrder(context);
  const share =
    largest &&
    `; the largest part ${tokens < peak ? `of its last ${formatRough(tokens)}` : 'at the end'} is ${inSentence(CATEGORY_NAMES[largest.id].name)} (${formatShare(largest.tokens / tokens)})`;
  return `Its context reached ${formatRough(peak)} tokens${zone}${share ?? ''}.`;
}

function missSentence(misses: readonly Miss[], isCaching: boolean): string {
  const lostBy = (own: readonly Miss[]) => own.reduce((sum, { lostTokens }) => sum + lostTokens, 0);
  const [worst] = groupBy(misses, ({ cause }) => cause).sort(([, a], [, b]) => lostBy(b) - lostBy(a));
  if (!worst) return isCaching ? 'It had no cache miss.' : 'Nothing was read from a cache.';
  const [usd, lost] = [missCost(misses), lostBy(misses)];
  const cost = usd === null ? `sent ${formatRough(lost)} tokens again` : `cost ${formatDollars(usd)} extra`;
  const degree = worst[1].length === misses.length ? '' : lostBy(worst[1]) > lost / 2 ? 'mostly ' : 'partly ';
  return `${plural(misses.length, 'cache miss', 'cache misses')} ${cost}, ${degree}because ${MOSTLY_BECAUSE[worst[0]]}.`;
}

/** Too little to have been worth a thought. */
const LEAST_SAVING = { usd: 0.25, share: 0.03 };

function helpSentence(context: ContextOverview, usd: number | null): string {
  const best = bestCompaction(context);
  if (usd === null) return '';
  return best && best.savedUsd >= Math.max(LEAST_SAVING.usd, usd * LEAST_SAVING.share)
    ? `Compacting at ${formatRough(best.after.contextTokens)}, after request ${best.after.index + 1}, would have saved about ${formatDollars(best.savedUsd)}.`
    : `${compactionsOf(context.requests).length ? 'One more compaction' : 'Compacting'} between two turns would have saved little or nothing.`;
}

/** What happened and what would have helped. It has no text from the transcript. */
export function summaryOf(context: ContextOverview, bill: Bill, subagentUsd: number): string {
  const { requests } = context;
  const [first, last] = [requests[0], requests.at(-1)];
  const usd = knownCost(bill);
  if (!first || !last)
    return usd
      ? `The client recorded only totals for this session, which come to ${bill.unpricedRequests ? 'at least ' : ''}${formatDollars(usd)}.`
      : 'No request of this session has been measured yet.';
  const cost =
    usd === null
      ? ''
      : ` and cost ${bill.unpricedRequests ? 'at least ' : ''}${formatDollars(usd)}${subagentUsd ? `, plus ${formatDollars(subagentUsd)} in subagents` : ''}`;
  return [
    `This session made ${plural(requests.length, 'request')} in ${formatDuration(last.answeredAt - first.sentAt)}${cost}.`,
    sizeSentence(context),
    missSentence(missesOf(context), last.readTokensSoFar > 0 || last.cachedTokens > 0),
    helpSentence(context, usd),
  ]
    .filter(Boolean)
    .join(' ');
}
