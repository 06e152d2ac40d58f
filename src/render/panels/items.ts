import type { ContextOverview } from '../../analysis/context.ts';
import { deadWeightOf, type Waste } from '../../analysis/dead-weight.ts';
import type { ItemNode } from '../../analysis/item-tree.ts';
import { formatDuration, formatShare, formatSize, plural } from '../../text/format.ts';
import { joinFitting, type Line, muted, strong, styled } from '../primitives/line.ts';
import type { Column } from '../primitives/table.ts';
import { CATEGORY_NAMES } from '../primitives/theme.ts';
import { treeMark } from '../primitives/tree.ts';
import { categoryMark } from './grid.ts';
import { shortenPath } from './largest.ts';
import { dollarsCell } from './misses.ts';

export interface ItemRow extends ItemNode {
  isOpen?: boolean;
}

function nameCell({ name, category, depth, entries, isOpen }: ItemRow, width: number, hasLetters: boolean): Line {
  const count = entries.length > 1 ? ` ×${entries.length}` : '';
  if (!depth)
    return [
      treeMark(isOpen),
      categoryMark(category, hasLetters),
      ' ',
      strong(CATEGORY_NAMES[category].name),
      muted(count),
    ];
  const indent = ' '.repeat(width < 30 ? depth : 2 * depth);
  return [indent, treeMark(isOpen), shortenPath(name, width - indent.length - 2 - count.length), muted(count)];
}

export function itemColumns(context: ContextOverview, hasLetters: boolean): Column<ItemRow>[] {
  // Not the clock: in a session from last month, everything would be a month old.
  const now = context.moment.latest?.answeredAt ?? 0;
  const { reasons } = deadWeightOf(context);
  const deadCell = ({ deadTokens, children, entries: [first] }: ItemRow) =>
    deadTokens
      ? [styled('warning', (!children && first && reasons.get(first.item)) || formatSize(deadTokens, true))]
      : [];
  const age = ({ since }: ItemRow) => formatDuration(now - (context.requests[since]?.sentAt ?? now));
  return [
    { title: 'Name', least: 20, cell: (row, width) => nameCell(row, width, hasLetters) },
    { title: 'Size', width: 7, isRight: true, cell: (row) => [formatSize(row.tokens, row.isEstimate)] },
    {
      title: 'Share',
      width: 5,
      isRight: true,
      rank: 4,
      cell: (row) => [muted(formatShare(row.tokens / (context.tokens || 1)))],
    },
    { title: 'Age', width: 7, isRight: true, rank: 3, cell: (row) => [muted(age(row))] },
    { title: 'Cost', width: 6, isRight: true, rank: 1, cell: (row) => dollarsCell(row.usd) },
    { title: 'Dead', width: 10, isRight: true, rank: 2, cell: deadCell },
  ];
}

export function drawDeadWeight(context: ContextOverview, width: number): Line {
  const { tokens, entries, reasons } = deadWeightOf(context);
  if (!tokens) return [strong('Dead weight'), muted('  none')];
  const byReason = new Map<Waste | undefined, number>();
  for (const entry of entries)
    byReason.set(reasons.get(entry.item), (byReason.get(reasons.get(entry.item)) ?? 0) + entry.tokens);
  return joinFitting(width, [
    [
      strong('Dead weight'),
      '  ',
      styled('warning', formatSize(tokens, true)),
      muted(`, ${formatShare(tokens / context.tokens)} in ${plural(entries.length, 'item')}`),
    ],
    ...[...byReason]
      .sort((a, b) => b[1] - a[1])
      .map(([reason, size]): Line => [formatSize(size, true), muted(` ${reason}`)]),
  ]);
}
