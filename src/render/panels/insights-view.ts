import type { Heavy, Insights, Recommendation, SessionName } from '../../analysis/insights/insights.ts';
import { formatDollars, plural } from '../../text/format.ts';
import { projectName } from '../../text/plain-text.ts';
import { twoColumns } from '../primitives/layout.ts';
import {
  heading,
  joinFitting,
  type Line,
  muted,
  prose,
  rowGutter,
  type Size,
  spread,
  strong,
} from '../primitives/line.ts';
import { fixedPanel, stackPanels } from '../primitives/stack.ts';
import { type Column, drawTable } from '../primitives/table.ts';
import {
  drawActionDetail,
  drawActionTitle,
  drawSpend,
  HEAVY_COLUMNS,
  inPeriod,
  insightsSummary,
  modelRows,
  NOTHING_TO_CHANGE,
  OVERLAP_NOTE,
  spendRows,
} from './insights.ts';
import { shortenPath } from './largest.ts';

const TWO_COLUMNS_FROM_WIDTH = 100;
const NOTES_FROM_HEIGHT = 26;

export interface InsightsOptions {
  /** Filtered and sorted. `selected` counts through both. */
  actions: readonly Recommendation[];
  heaviest: readonly Heavy[];
  selected: number;
  sortedBy: string;
}

function drawTotal(insights: Insights, width: number): Line {
  const { spend, before } = insights;
  return joinFitting(width, [
    [strong(formatDollars(spend.usd)), muted(` ${inPeriod(insights)}`)],
    before && [formatDollars(before.usd), muted(' in the period before')],
    [muted(`${plural(spend.sessions, 'session')}, ${plural(spend.requests, 'request')}`)],
    spend.subagentUsd > 0 && [formatDollars(spend.subagentUsd), muted(' in subagents')],
    [muted(`${insights.priceKind} prices`)],
  ]);
}

/** Every action whole where there is room, and otherwise only the selected one. */
function drawActions({ spend }: Insights, { actions, selected }: InsightsOptions, { width, height }: Size): Line[] {
  const linesOf = (isWhole: boolean) =>
    actions.map((action, index) => {
      const title = drawActionTitle(action, spend.usd, width - 1);
      const detail =
        isWhole || index === selected ? drawActionDetail(action, width - 1, height - 1 - title.length) : [];
      return [...title, ...detail].map((line): Line => [...rowGutter(index - selected, width), ...line]);
    });
  const blocks = linesOf(linesOf(true).flat().length < height);
  const [before, own] = [blocks.slice(0, selected).flat().length, blocks[selected]?.length ?? 0];
  const first = selected < actions.length ? Math.min(before, Math.max(0, before + own - (height - 1))) : 0;
  const body = actions.length ? blocks.flat().slice(first) : prose(NOTHING_TO_CHANGE, width);
  return [heading('What to change', width, actions.length > 1 ? [muted(OVERLAP_NOTE)] : [], []), ...body];
}

const KIND_COLUMN: Column<Heavy> = { title: 'Kind', width: 7, rank: 0.5, cell: ({ kind }) => [muted(kind)] };

export function drawInsightsView(insights: Insights, { width, height }: Size, options: InsightsOptions): Line[] {
  const { actions, heaviest, selected, sortedBy } = options;
  if (!insights.spend.usd) return prose([insightsSummary(insights), ...insights.notes].join(' '), width);
  const [isWide, isOnAction] = [width >= TWO_COLUMNS_FROM_WIDTH, selected < actions.length];
  const spend = (size: Size): Line[] => {
    const models =
      size.height >= 16
        ? [[], heading('By model', size.width), ...drawSpend(modelRows(insights), insights, { ...size, height: 4 })]
        : [];
    const rows = drawSpend(spendRows(insights), insights, { ...size, height: size.height - 1 - models.length });
    return [heading('Where it went', size.width), ...rows, ...models];
  };
  const heavy = (size: Size): Line[] => [
    heading(
      'Heaviest',
      size.width,
      [muted('the cost of keeping each in the window')],
      [muted('cost in the window')],
      [],
    ),
    ...drawTable(
      [KIND_COLUMN, ...HEAVY_COLUMNS],
      heaviest,
      { ...size, height: size.height - 1 },
      { selected: selected - actions.length, sortedBy },
    ),
  ];
  const actionRows = (rows: number) => drawActions(insights, options, { width, height: rows });
  const [brief, whole] = [actionRows(0).length + (isOnAction ? selected : 0), actionRows(Infinity).length];
  return stackPanels(
    [
      fixedPanel(1, [drawTotal(insights, width)]),
      {
        rank: isOnAction ? 2 : 4,
        least: Math.min(height - 1, whole < height / 2 ? whole : brief),
        most: whole < height / 2 ? whole : brief,
        draw: actionRows,
      },
      !isWide && { rank: isOnAction ? 3 : 5, least: 4, most: 10, draw: (rows) => spend({ width, height: rows }) },
      {
        rank: isOnAction ? 5 : 2,
        least: isWide ? 6 : 4,
        draw: (rows) =>
          isWide
            ? twoColumns({ width, height: rows }, Math.round(width * 0.55), spend, heavy)
            : heavy({ width, height: rows }),
      },
      height >= NOTES_FROM_HEIGHT && fixedPanel(6, prose(insights.notes.join(' '), width)),
    ],
    height,
  );
}

export type SessionCost = [SessionName, usd: number];

export function drawHeavySessions(
  heavy: Heavy,
  rows: readonly SessionCost[],
  { width, height }: Size,
  selected: number,
): Line[] {
  const columns: Column<SessionCost>[] = [
    { title: 'Project', width: 14, rank: 1, cell: ([{ project }]) => [strong(projectName(project))] },
    { title: 'Session', least: 20, cell: ([{ title }]) => [title()] },
    { title: 'Cost', width: 7, isRight: true, cell: ([, usd]) => [formatDollars(usd)] },
  ];
  return [
    spread(
      [strong(shortenPath(heavy.label, width - 24))],
      [formatDollars(heavy.usd), muted(` in ${plural(heavy.sessions.size, 'session')}`)],
      width,
    ),
    ...drawTable(columns, rows, { width, height: height - 1 }, { selected }),
  ];
}
