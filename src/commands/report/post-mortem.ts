import { largestGroups } from '../../analysis/breakdown.ts';
import { locatedMisses, remedyOf } from '../../analysis/cache/located-misses.ts';
import { missPatternOf } from '../../analysis/cache/miss-pattern.ts';
import { reasoningResendsOf } from '../../analysis/cache/reasoning-resends.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import { bestCompaction } from '../../analysis/cost/hindsight.ts';
import { deadWeightOf } from '../../analysis/dead-weight.ts';
import type { Overview } from '../../analysis/overview.ts';
import type { SubagentSummary } from '../../analysis/subagent.ts';
import { type Compaction, compactionsOf, turnsByGrowth } from '../../analysis/timeline.ts';
import { drawCommand, drawMessage } from '../../render/panels/advice.ts';
import { drawDeadWeight } from '../../render/panels/items.ts';
import { drawGroup } from '../../render/panels/largest.ts';
import { describeBreak, missColumns, missesHeading } from '../../render/panels/misses.ts';
import { drawOptions } from '../../render/panels/options.ts';
import { drawSubagentTotals, subagentColumns } from '../../render/panels/subagents.ts';
import { drawTurns } from '../../render/panels/timeline-view.ts';
import { heading, type Line, muted, prose, wrap } from '../../render/primitives/line.ts';
import { type Column, drawTable } from '../../render/primitives/table.ts';
import { formatDollars, formatMoment, formatTokens, plural } from '../../text/format.ts';

const LISTED = 6;

/** The first rows, and how many more there are. */
function firstRows<Row>(columns: readonly Column<Row>[], rows: readonly Row[], width: number, order: string): Line[] {
  const table = drawTable(columns, rows.slice(0, LISTED), { width, height: LISTED + 1 });
  return rows.length > LISTED
    ? [...table, [muted(`The ${LISTED} ${order} of ${rows.length}; --json has them all.`)]]
    : table;
}

function deadWeight(context: ContextOverview, width: number, hasLetters: boolean): Line[] {
  const { entries, isLarge } = deadWeightOf(context);
  if (!isLarge) return [];
  const groups = largestGroups(entries).slice(0, 3);
  return [drawDeadWeight(context, width), ...groups.map((group) => drawGroup(group, Math.min(width, 72), hasLetters))];
}

function misses(context: ContextOverview, width: number): Line[] {
  const all = locatedMisses(context).toSorted(
    (a, b) => (b.extraUsd ?? 0) - (a.extraUsd ?? 0) || b.lostTokens - a.lostTokens,
  );
  const [worst] = all;
  const resends = prose(reasoningResendsOf(context) ?? '', width);
  if (!worst) return [missesHeading(all, width), ...resends];
  return [
    missesHeading(all, width),
    ...firstRows(missColumns(width), all, width, 'most expensive'),
    ...prose(`#${worst.request.index + 1}: ${worst.detail}. ${describeBreak(worst)} ${remedyOf(worst)}`, width),
    ...wrap(missPatternOf(context) ?? '', width).map((line) => [line]),
    ...resends,
  ];
}

const COMPACTION_COLUMNS: Column<Compaction>[] = [
  { title: 'Request', width: 8, isRight: true, cell: ({ request }) => [muted(`#${request.index + 1}`)] },
  { title: 'When', width: 12, rank: 1, cell: ({ request }) => [formatMoment(request.sentAt)] },
  {
    title: 'Before',
    width: 6,
    isRight: true,
    cell: ({ before }) => [before === null ? muted('?') : formatTokens(before)],
  },
  { title: 'After', width: 7, isRight: true, cell: ({ after }) => [formatTokens(after)] },
  { title: '', rank: 2, cell: ({ request }) => [muted(request.trigger)] },
];

function compactions(context: ContextOverview, width: number): Line[] {
  const all = compactionsOf(context.requests).reverse();
  const best = bestCompaction(context);
  const firstDumb = context.requests.find((request) => request.contextTokens >= context.dumbFrom);
  const dumbCount = context.requests.filter((request) => request.contextTokens >= context.dumbFrom).length;
  const verdicts = [
    best
      ? `Compacting after request ${best.after.index + 1} (${formatMoment(best.after.answeredAt)}, at ${formatTokens(best.after.contextTokens)}) would have saved about ${formatDollars(best.savedUsd)} over the next ${plural(best.laterRequests, 'request')}.`
      : context.model?.prices &&
        `No${all.length ? ' further' : ''} compaction between two turns would have paid for itself.`,
    firstDumb &&
      `The dumb zone began at request ${firstDumb.index + 1}, and ${dumbCount} of ${context.requests.length} requests were made in it.`,
  ];
  return [
    heading('Compactions', width, [muted(all.length ? String(all.length) : 'none')]),
    ...(all.length ? firstRows(COMPACTION_COLUMNS, all, width, 'latest') : []),
    ...wrap(verdicts.filter(Boolean).join(' '), width).map((line) => [line]),
  ];
}

function advice(overview: Overview, width: number): Line[] {
  const command = overview.advice.find((piece) => piece.command)?.command;
  if (!overview.advice.length) return [];
  return [
    heading('Advice', width),
    ...overview.advice.flatMap((piece) => drawMessage(piece, width)),
    ...(command
      ? [
          ...drawCommand(command, width),
          ...(overview.options ? [[], ...drawOptions(overview, { width, height: Infinity })] : []),
        ]
      : []),
  ];
}

/** The sections of a report that look back, each with a blank line above it. */
export function postMortemLines(
  overview: Overview,
  subagents: readonly SubagentSummary[],
  width: number,
  hasLetters: boolean,
): Line[] {
  const { context, now } = overview;
  const byCost = subagents.toSorted((a, b) => b.usd - a.usd || b.usedTokens - a.usedTokens);
  const sections = [
    deadWeight(context, width, hasLetters),
    turnsByGrowth(context).length > 1 ? drawTurns(context, { width, height: 4 }) : [],
    ...(context.requests.length ? [misses(context, width), compactions(context, width)] : []),
    subagents.length
      ? [drawSubagentTotals(subagents, width), ...firstRows(subagentColumns(now), byCost, width, 'most expensive')]
      : [],
    advice(overview, width),
  ];
  return sections.flatMap((lines) => (lines.length ? [[], ...lines] : []));
}
