import { isRunning, type SubagentSummary } from '../../analysis/subagent.ts';
import { zoneAt } from '../../analysis/zones.ts';
import { resolveModel } from '../../models/resolve.ts';
import { formatDuration, formatLimit, formatSize, formatTokens, plural } from '../../text/format.ts';
import { joinFitting, type Line, muted, strong, styled, wrap } from '../primitives/line.ts';
import type { Column } from '../primitives/table.ts';
import { ZONE_ROLES } from '../primitives/theme.ts';
import { billCell } from './misses.ts';
import { fillBar } from './status-line.ts';

export function subagentColumns(now: number): Column<SubagentSummary>[] {
  return [
    {
      title: 'Subagent',
      least: 18,
      cell: (row) => [isRunning(row, now) ? styled('warning', '● ') : '', row.title || row.id],
    },
    { title: 'Model', width: 11, rank: 6, cell: (row) => [muted(resolveModel(row.model).name)] },
    { title: 'Requests', width: 8, isRight: true, rank: 8, cell: (row) => [String(row.requests)] },
    {
      title: 'Peak',
      width: 6,
      isRight: true,
      cell: (row) => [styled(ZONE_ROLES[zoneAt(row.peakTokens, row)], formatTokens(row.peakTokens))],
    },
    {
      title: 'Window',
      width: 13,
      rank: 4,
      cell: (row) => [...fillBar(row.peakTokens, row.window, row, 6), muted(` ${formatLimit(row.window)}`)],
    },
    { title: 'Used', width: 6, isRight: true, rank: 2, cell: (row) => [formatTokens(row.usedTokens)] },
    {
      title: 'Returned',
      width: 8,
      isRight: true,
      rank: 3,
      cell: ({ returnedTokens }) => [returnedTokens === null ? muted('none') : formatSize(returnedTokens, true)],
    },
    {
      title: 'Cache',
      width: 5,
      isRight: true,
      rank: 5,
      cell: ({ ttlSeconds }) => [muted(ttlSeconds ? formatDuration(ttlSeconds * 1000) : '')],
    },
    { title: 'Cost', width: 7, isRight: true, rank: 1, cell: (row) => billCell(row) },
  ];
}

const totalOf = (subagents: readonly SubagentSummary[], of: (subagent: SubagentSummary) => number) =>
  subagents.reduce((sum, subagent) => sum + of(subagent), 0);

export const subagentBill = (all: readonly SubagentSummary[]): Line =>
  billCell({ usd: totalOf(all, (row) => row.usd), unpricedRequests: totalOf(all, (row) => row.unpricedRequests) });

export function drawSubagentTotals(subagents: readonly SubagentSummary[], width: number): Line {
  const [used, returned] = [
    totalOf(subagents, (row) => row.usedTokens),
    totalOf(subagents, (row) => row.returnedTokens ?? 0),
  ];
  return joinFitting(width, [
    [strong(plural(subagents.length, 'subagent'))],
    subagentBill(subagents),
    used > returned && [formatSize(used - returned, true), muted(' stayed out of the main window')],
    [formatTokens(used), muted(' used, '), formatSize(returned, true), muted(' returned')],
  ]);
}

export function drawMissingSubagents(count: number, width: number): Line[] {
  const note = `${plural(count, 'subagent')} with no transcript on disk, left out of the cost`;
  return count ? wrap(note, width).map((text) => [styled('warning', text)]) : [];
}
