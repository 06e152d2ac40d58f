import type { Heavy, HeavyKind, Insights, Recommendation, SpendId } from '../../analysis/insights/insights.ts';
import { largestFirst } from '../../collections/sums.ts';
import type { Category } from '../../session/categories.ts';
import { formatDollars, formatMoment, formatShare, formatTokens, inSentence, plural } from '../../text/format.ts';
import { type Line, lineWidth, muted, prose, type Size, spread, strong, styled, wrap } from '../primitives/line.ts';
import { type Column, drawTable } from '../primitives/table.ts';
import { CATEGORY_NAMES, type Role } from '../primitives/theme.ts';
import { shortenPath } from './largest.ts';
import { bar } from './legend.ts';

const OTHER_SPEND: Record<Exclude<SpendId, Category>, [name: string, Role]> = {
  output: ['Output', 'strong'],
  misses: ['Cache misses', 'danger'],
  sideCalls: ['Side calls', 'muted'],
};
const isCategory = (id: SpendId): id is Category => id in CATEGORY_NAMES;
export const spendName = (id: SpendId): string => (isCategory(id) ? CATEGORY_NAMES[id].name : OTHER_SPEND[id][0]);

export const KIND_NAMES: Record<HeavyKind, string> = {
  file: 'Files',
  command: 'Commands',
  tool: 'Tools',
  mcp: 'MCP servers',
  skill: 'Skills',
  hook: 'Hooks',
};

export interface SpendRow {
  name: string;
  role: Role;
  usd: number;
  beforeUsd: number | undefined;
}

export const spendRows = ({ spend, before }: Insights): SpendRow[] =>
  largestFirst(spend.byId).map(([id, usd]) => ({
    name: spendName(id),
    role: isCategory(id) ? id : OTHER_SPEND[id][1],
    usd,
    beforeUsd: before ? (before.byId.get(id) ?? 0) : undefined,
  }));

export const modelRows = ({ spend, before }: Insights): SpendRow[] =>
  largestFirst(spend.byModel).map(([name, usd]) => ({
    name,
    role: 'accent',
    usd,
    beforeUsd: before ? (before.byModel.get(name) ?? 0) : undefined,
  }));

export const agentRows = ({ spend, before }: Insights): SpendRow[] => [
  {
    name: 'Main sessions',
    role: 'accent',
    usd: spend.usd - spend.subagentUsd,
    beforeUsd: before ? before.usd - before.subagentUsd : undefined,
  },
  { name: 'Subagents', role: 'accent', usd: spend.subagentUsd, beforeUsd: before?.subagentUsd },
];

/** The largest, with the rest in one row. */
export function drawSpend(all: readonly SpendRow[], { spend, before }: Insights, { width, height }: Size): Line[] {
  const room = Math.max(1, height - (before ? 1 : 0));
  const rest = all.length > room ? all.slice(room - 1) : [];
  const sumOf = (of: (row: SpendRow) => number) => rest.reduce((sum, row) => sum + of(row), 0);
  const more: SpendRow = {
    name: `${rest.length} more`,
    role: 'muted',
    usd: sumOf((row) => row.usd),
    beforeUsd: sumOf((row) => row.beforeUsd ?? 0),
  };
  const rows = rest.length ? [...all.slice(0, room - 1), more] : all;
  const most = Math.max(...rows.map(({ usd }) => usd));
  const columns: Column<SpendRow>[] = [
    { title: '', width: 14, cell: ({ name }) => [name] },
    { title: before ? 'Now' : '', width: 7, isRight: true, cell: ({ usd }) => [formatDollars(usd)] },
    ...(before
      ? [
          {
            title: 'Before',
            width: 7,
            isRight: true,
            rank: 1,
            cell: (row: SpendRow) => [muted(formatDollars(row.beforeUsd ?? 0))],
          },
        ]
      : []),
    { title: '', width: 4, isRight: true, rank: 2, cell: ({ usd }) => [muted(formatShare(usd / (spend.usd || 1)))] },
    { title: '', least: 6, rank: 3, cell: ({ role, usd }, cells) => [styled(role, bar(usd / (most || 1), cells))] },
  ];
  return drawTable(columns, rows, { width, height: rows.length + 1 });
}

export const HEAVY_COLUMNS: Column<Heavy>[] = [
  { title: '', least: 18, cell: ({ label }, width) => [shortenPath(label, width)] },
  { title: 'Sessions', width: 8, isRight: true, rank: 1, cell: ({ sessions }) => [muted(String(sessions.size))] },
  { title: 'Tokens', width: 6, isRight: true, rank: 2, cell: ({ tokens }) => [muted(formatTokens(tokens))] },
  { title: 'Cost', width: 7, isRight: true, cell: ({ usd }) => [formatDollars(usd)] },
];

export function drawActionTitle(
  { title, savedUsd, savedTokens }: Recommendation,
  periodUsd: number,
  width: number,
): Line[] {
  const share = savedUsd && width >= 60 ? muted(` ${formatShare(savedUsd / periodUsd).padStart(3)}`) : '';
  const saving = [
    styled('good', savedTokens === 0 ? 'no cost' : `saves ~${formatDollars(savedUsd ?? 0).replace('<', '')}`),
    share,
  ];
  const [first = '', ...rest] = wrap(title, width - lineWidth(saving) - 2);
  return [spread([strong(first)], saving, width), ...rest.map((text) => [strong(text)])];
}

/** Where rows are short, the change comes first, so that it is not what gets cut. */
export function drawActionDetail({ evidence, assumes, how }: Recommendation, width: number, rows = Infinity): Line[] {
  const reasons = [...wrap(evidence, width - 2).map((text) => [text]), ...prose(assumes, width - 2)];
  const change = wrap(how, width - 2).map((text) => [styled('accent', text)]);
  const lines = reasons.length + change.length > rows ? [...change, ...reasons] : [...reasons, ...change];
  return lines.map((line) => ['  ', ...line]);
}

export const NOTHING_TO_CHANGE = 'No change would have saved enough, in enough sessions, to recommend it.';
export const OVERLAP_NOTE = 'each by itself: the savings overlap';

export function periodName({ since, now }: Pick<Insights, 'since' | 'now'>): string {
  const days = (now - since) / 86_400_000;
  return days > 1.5 && Math.abs(days - Math.round(days)) < 0.01
    ? `the last ${Math.round(days)} days`
    : `since ${formatMoment(since)}${days > 300 ? `, ${new Date(since).getFullYear()}` : ''}`;
}

export const inPeriod = (insights: Insights): string => periodName(insights).replace(/^the/, 'in the');

/** What happened and what would have helped. It has no text from a transcript. */
export function insightsSummary(insights: Insights): string {
  const {
    spend,
    before,
    actions: [best],
  } = insights;
  const period = inPeriod(insights);
  if (!spend.requests && !spend.usd) return `There were no requests ${period}.`;
  const change = before?.usd ? spend.usd / before.usd - 1 : null;
  const compared =
    change === null
      ? ''
      : Math.abs(change) < 0.02
        ? ', the same as in the period before'
        : `, ${formatShare(Math.abs(change))} ${change > 0 ? 'more' : 'less'} than in the period before`;
  const parts = spendRows(insights)
    .slice(0, 3)
    .map(({ name, usd }) => `${inSentence(name)} (${formatShare(usd / spend.usd)})`);
  return [
    `${plural(spend.sessions, 'session')} ${period} made ${plural(spend.requests, 'request')}${spend.usd ? ` and cost ${formatDollars(spend.usd)}${compared}` : ''}.`,
    parts.length > 0 && `The largest parts were ${parts.join(', ').replace(/, (?=[^,]*$)/, ' and ')}.`,
    spend.byId.has('misses') &&
      !parts.join().includes('misses') &&
      `Cache misses cost ${formatDollars(spend.byId.get('misses') ?? 0)}.`,
    best
      ? `The change that would have saved most, about ${formatDollars(best.savedUsd ?? 0)}, is to ${inSentence(best.title)}.`
      : NOTHING_TO_CHANGE,
  ]
    .filter(Boolean)
    .join(' ');
}
