import { priceNote } from '../../analysis/cost/prices-in-force.ts';
import { HEAVY_KINDS, type Heavy, type Insights } from '../../analysis/insights/insights.ts';
import type { Page } from '../../render/pages/page.ts';
import {
  agentRows,
  drawActionDetail,
  drawActionTitle,
  drawSpend,
  HEAVY_COLUMNS,
  insightsSummary,
  KIND_NAMES,
  modelRows,
  NOTHING_TO_CHANGE,
  OVERLAP_NOTE,
  periodName,
  type SpendRow,
  spendRows,
} from '../../render/panels/insights.ts';
import { blankLines, clip, heading, type Line, muted, prose, sideBySide } from '../../render/primitives/line.ts';
import { type Column, drawTable } from '../../render/primitives/table.ts';
import { capitalised, plural } from '../../text/format.ts';

const HEAVIEST_LISTED = 5;
const TWO_COLUMNS_FROM_WIDTH = 100;

function heaviestLines({ heaviest, spend }: Insights, width: number): Line[] {
  const isWide = width >= TWO_COLUMNS_FROM_WIDTH;
  const each = isWide ? Math.floor((width - 3) / 2) : width;
  const tables = HEAVY_KINDS.flatMap((kind) => {
    const rows = heaviest
      .filter((heavy) => heavy.kind === kind && heavy.usd >= Math.min(0.005, spend.usd / 1000))
      .slice(0, HEAVIEST_LISTED);
    const columns = HEAVY_COLUMNS.with(0, { ...(HEAVY_COLUMNS[0] as Column<Heavy>), title: KIND_NAMES[kind] });
    return rows.length ? [drawTable(columns, rows, { width: each, height: rows.length + 1 })] : [];
  });
  const blocks = isWide
    ? tables.flatMap((table, index) => (index % 2 ? [] : [sideBySide(table, each, 3, tables[index + 1] ?? [])]))
    : tables;
  const note = 'the cost of keeping each in the window; a file or a command also counts under its tool';
  return blocks.length
    ? [
        [],
        heading('Heaviest', width, [muted(note)], [muted(note.split(';')[0] ?? '')], []),
        ...blocks.flatMap((block, index) => (index ? [[], ...block] : block)),
      ]
    : [];
}

function bodyLines(insights: Insights, width: number): Line[] {
  const { actions, spend } = insights;
  const table = (title: string, rows: SpendRow[], height: number) => [
    [],
    heading(title, width),
    ...drawSpend(rows, insights, { width, height }),
  ];
  return [
    heading('What to change', width, actions.length > 1 ? [muted(OVERLAP_NOTE)] : [], []),
    ...(actions.length
      ? actions.flatMap((action, index) => [
          ...blankLines(index && 1),
          ...drawActionTitle(action, spend.usd, width),
          ...drawActionDetail(action, width),
        ])
      : prose(NOTHING_TO_CHANGE, width)),
    ...table('Where it went', spendRows(insights), 15),
    ...table('By model', modelRows(insights), 8),
    ...(spend.subagentUsd ? table('Main sessions and subagents', agentRows(insights), 3) : []),
    ...heaviestLines(insights, width),
  ];
}

export function insightsPage(insights: Insights, project: string, width: number): Page {
  const { spend, priceKind, notes, unreadable } = insights;
  return {
    kind: 'insights',
    project,
    title: capitalised(periodName(insights)),
    harness: '',
    model: '',
    summary: insightsSummary(insights),
    lines: spend.usd ? bodyLines(insights, width).map((line) => clip(line, width)) : [],
    notes: [
      priceNote(priceKind),
      spend.usd > 0 && 'A category is charged for every request that carried it; Output is the price of writing it.',
      ...notes,
      spend.unpricedRequests > 0 &&
        `Left out: ${plural(spend.unpricedRequests, 'call')} with no recorded usage or no known price.`,
      unreadable > 0 && `${plural(unreadable, 'file')} could not be read.`,
    ]
      .filter(Boolean)
      .join(' '),
  };
}
