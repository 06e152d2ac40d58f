import type { ConfigAudit } from '../../config/audit.ts';
import { alwaysLoadedTokens, type Budget, type ResolvedConfig } from '../../config/config.ts';
import type { Finding } from '../../config/findings.ts';
import type { FolderTotal } from '../../config/folders.ts';
import { formatDollars, formatLimit, formatShare, formatSize, formatTokens, plural } from '../../text/format.ts';
import { clamp } from '../primitives/layout.ts';
import { firstFitting, heading, joinFitting, type Line, muted, prose, strong, styled } from '../primitives/line.ts';
import { type Column, drawTable } from '../primitives/table.ts';
import { marked, severityMark } from './advice.ts';
import { shortenPath } from './largest.ts';
import { bar } from './legend.ts';

export function drawConfigTotal({ config, entries, smartTokens, prices, priceKind }: ConfigAudit, width: number): Line {
  const tokens = entries.some((entry) => entry.isRecorded)
    ? entries.reduce((sum, entry) => sum + (entry.tokens ?? 0), 0)
    : alwaysLoadedTokens(entries);
  const unknown = entries.filter(
    (entry) =>
      entry.loading !== 'never' && entry.tokens === null && (entry.loading === 'always' || entry.kind === 'mcp'),
  ).length;
  return joinFitting(width, [
    [strong(formatSize(tokens, !config.isExact)), muted(' on every request')],
    firstFitting(
      width - 27,
      [formatShare(tokens / smartTokens), muted(` of the smart zone (${formatLimit(smartTokens)})`)],
      [formatShare(tokens / smartTokens), muted(' smart')],
    ),
    unknown > 0 && [muted(`plus ${unknown} of unknown size`)],
    prices && [
      formatDollars((tokens * prices.cacheRead) / 1e4),
      muted(` per 100 warm requests at ${priceKind} prices`),
    ],
  ]);
}

const FOLDERS_LISTED = 6;

/** Nothing for a small set-up, whose table says it all. */
export function drawFolders({ folders }: ConfigAudit, where: (path: string) => string, width: number): Line[] {
  if (folders.length < 3 || folders.every(({ entries }) => entries < 3)) return [];
  const columns: Column<FolderTotal>[] = [
    { title: '', cell: ({ path }, room) => [shortenPath(where(path), room)] },
    { title: '', width: 9, isRight: true, rank: 1, cell: ({ entries }) => [muted(plural(entries, 'file'))] },
    { title: '', width: 7, isRight: true, cell: ({ tokens }) => [formatSize(tokens, true)] },
  ];
  const shown = folders.slice(0, FOLDERS_LISTED);
  const note = folders.length > shown.length ? `the largest ${shown.length} of ${folders.length}` : 'on every request';
  return [
    heading('By folder', width, [muted(note)]),
    ...drawTable(columns, shown, { width: Math.min(width, 100), height: shown.length }),
  ];
}

/** With no config, all that is in a budget is the client's own. */
export const drawBudgets = ({ budgets, entries }: ResolvedConfig, width: number): Line[] =>
  entries.length ? budgets.map((budget) => drawBudget(budget, width)) : [];

function drawBudget({ name, unit, limit, wanted }: Budget, width: number): Line {
  const cells = clamp(width - 58, 6, 40);
  const scale = Math.max(limit, wanted, 1);
  const within = bar(Math.min(wanted, limit) / scale, cells);
  const rest = cells - within.length;
  const gauge = [
    styled(wanted > limit ? 'warning' : 'good', within),
    wanted > limit ? styled('danger', `│${'╍'.repeat(Math.max(1, rest - 1))}`) : styled('faint', '─'.repeat(rest)),
  ];
  const figures = ` ${formatTokens(wanted)} of ${formatLimit(limit)}`;
  return firstFitting(
    width,
    [
      muted(`${name}  `),
      ...gauge,
      figures,
      muted(` ${unit}`),
      wanted > limit ? styled('danger', `, ${formatTokens(wanted - limit)} over`) : '',
    ],
    [muted(`${name} `), ...gauge, figures],
  );
}

export const findingsNote = (findings: readonly Finding[]): Line => {
  const warnings = findings.filter((finding) => finding.severity === 'warning').length;
  return [
    muted(findings.length ? `${plural(warnings, 'warning')}, ${plural(findings.length - warnings, 'note')}` : 'none'),
  ];
};

export function drawFinding({ severity, message, fix }: Finding, where: string, width: number): Line[] {
  return [
    ...marked(severityMark(severity), message, width),
    ...prose(`${fix}${message.includes(where) ? '' : ` See ${where}`}`, width - 2).map((line) => ['  ', ...line]),
  ];
}
