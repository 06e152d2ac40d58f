import type { LocatedMiss } from '../../analysis/cache/located-misses.ts';
import { CAUSES, type Miss, missCost } from '../../analysis/cache/misses.ts';
import { type Bill, knownCost } from '../../analysis/cost/bill.ts';
import { formatDollars, formatMoment, formatTokens, plural } from '../../text/format.ts';
import { heading, type Line, muted, styled } from '../primitives/line.ts';
import type { Column } from '../primitives/table.ts';

export const dollarsCell = (usd: number | null): Line => [usd === null ? muted('?') : formatDollars(usd)];

/** A + says that some of the requests have no price. */
export const billCell = (bill: Bill): Line =>
  knownCost(bill) === null ? [muted('?')] : [formatDollars(bill.usd), bill.unpricedRequests ? '+' : ''];

export const unpricedNote = (count: number): string =>
  `Left out, and marked + or ?: ${plural(count, 'call')} with no recorded usage, or no known price for the model or its fast mode.`;

export function describeBreak({ brokeAt: { tokens, label, since } }: LocatedMiss): string {
  if (!tokens) return 'Nothing was read from the cache.';
  return `The cache held the first ${formatTokens(tokens)} and broke at "${label}"${since ? `, sent with #${since + 1}` : ''}.`;
}

export const missColumns = (width: number): Column<LocatedMiss>[] => [
  { title: 'Request', width: 8, isRight: true, rank: 4, cell: (miss) => [muted(`#${miss.request.index + 1}`)] },
  { title: 'When', width: 12, rank: 2, cell: (miss) => [formatMoment(miss.request.sentAt)] },
  { title: 'Tokens', width: 7, isRight: true, cell: (miss) => [formatTokens(miss.lostTokens)] },
  { title: 'Cost', width: 7, isRight: true, cell: (miss) => dollarsCell(miss.extraUsd) },
  {
    title: 'Cause',
    least: width >= 100 ? 48 : 14,
    cell: (miss) => [styled('warning', CAUSES[miss.cause].name), muted(`  ${miss.detail}`)],
  },
  {
    title: 'Broke at',
    least: width >= 100 ? 22 : width,
    rank: 5,
    cell: ({ brokeAt }) => [formatTokens(brokeAt.tokens).padStart(6), muted(brokeAt.tokens ? ` ${brokeAt.label}` : '')],
  },
];

export function missesHeading(misses: readonly Miss[], width: number): Line {
  if (!misses.length) return heading('Misses', width, [muted('none')]);
  const lost = formatTokens(misses.reduce((sum, miss) => sum + miss.lostTokens, 0));
  const usd = missCost(misses);
  const count = plural(misses.length, 'miss', 'misses');
  const cost = usd === null ? [] : [muted(' and cost '), formatDollars(usd), muted(' extra')];
  return heading(
    'Misses',
    width,
    [muted(`${count} lost `), lost, ...cost],
    [muted(`${misses.length}, `), usd === null ? lost : formatDollars(usd)],
  );
}
