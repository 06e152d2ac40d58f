import { isWarmState } from '../../analysis/cache/status.ts';
import { type PricedOption, SUMMARY_TOKENS } from '../../analysis/cost/options.ts';
import type { Overview } from '../../analysis/overview.ts';
import { formatDollars, formatRough, formatTokens, plural } from '../../text/format.ts';
import { heading, type Line, muted, prose, type Size } from '../primitives/line.ts';
import { type Column, drawTable } from '../primitives/table.ts';
import { priceKind } from './cache-line.ts';

interface Row extends PricedOption {
  name: string;
  note?: string;
}

const NOTES_FROM_WIDTH = 57;

const COLUMNS: Column<Row>[] = [
  { title: '', width: 12, cell: (row) => [row.name] },
  { title: 'Context', width: 7, isRight: true, rank: 3, cell: (row) => [`~${formatRough(row.tokens)}`] },
  { title: 'Next', width: 6, isRight: true, cell: (row) => [formatDollars(row.firstUsd)] },
  {
    title: 'Each later',
    width: 10,
    isRight: true,
    rank: 1,
    cell: (row) => [row.eachUsd < 1 ? `$${row.eachUsd.toFixed(3)}` : formatDollars(row.eachUsd)],
  },
  { title: '', least: 23, rank: 2, cell: (row) => [muted(row.note ?? '')] },
];

/** The choices side by side: what each costs through the next request, and for each one after. */
export function drawOptions({ options, cache, compaction, context }: Overview, { width, height }: Size): Line[] {
  if (!options)
    return [
      heading('Options', width),
      ...prose(
        context.requests.length
          ? 'This model has no known price. Give one with --prices.'
          : 'Nothing has been sent yet.',
        width,
      ),
    ];
  const { repaidAfter } = options;
  const isWarm = isWarmState(cache.state);
  const payoff =
    repaidAfter === null
      ? 'does not pay off'
      : repaidAfter
        ? `pays off in ${plural(repaidAfter, 'request')}`
        : 'cheaper right now';
  const rows: Row[] = [
    ...(isWarm || cache.state === 'off' ? [{ name: 'Continue', ...options.carryOn }] : []),
    { name: 'Compact now', ...options.compact, note: payoff },
    ...(cache.state === 'off'
      ? []
      : [{ name: 'Resume cold', ...options.resumeCold, note: isWarm ? 'after a break' : '' }]),
    { name: 'New session', ...options.startAfresh, note: context.inputs.policy.commands.clear },
  ];
  const { rereadTokens } = context.inputs.policy.compaction;
  const { afterTokens, isFromLastTime } = compaction;
  const after = isFromLastTime
    ? `a context of ${formatTokens(afterTokens)} (as last time)`
    : `a context of ${formatRough(afterTokens)}`;
  return [
    heading(
      'Options',
      width,
      [muted(`per request, at ${priceKind(context)} prices`)],
      [muted(`at ${priceKind(context)} prices`)],
      [],
    ),
    ...drawTable(COLUMNS, rows, { width, height: 5 }),
    ...prose(
      `${width < NOTES_FROM_WIDTH ? `Compacting: ${payoff}. It` : 'Compacting'} assumes a ${formatRough(SUMMARY_TOKENS)} summary, then ${after}${rereadTokens ? ` and ${formatRough(rereadTokens)} of files read again` : ''}.`,
      width,
      height - 2 - rows.length,
    ),
  ];
}
