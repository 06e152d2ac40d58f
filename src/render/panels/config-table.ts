import type { ConfigAudit } from '../../config/audit.ts';
import type { ConfigKind } from '../../config/config.ts';
import type { JoinedEntry } from '../../config/join.ts';
import type { Category } from '../../session/categories.ts';
import { formatRoughDuration, formatShare, formatSize } from '../../text/format.ts';
import { type Line, muted, strong, styled } from '../primitives/line.ts';
import type { Column } from '../primitives/table.ts';
import { treeMark } from '../primitives/tree.ts';
import { categoryMark } from './grid.ts';
import { shortenPath } from './largest.ts';

const KINDS: Record<ConfigKind, { name: string; category: Category }> = {
  memory: { name: 'Instruction files', category: 'memory' },
  skill: { name: 'Skills', category: 'skills' },
  agent: { name: 'Agents', category: 'agents' },
  mcp: { name: 'MCP servers', category: 'mcp' },
  hook: { name: 'Hooks', category: 'hooks' },
  outputStyle: { name: 'Output styles', category: 'systemPrompt' },
};

/** A kind with its totals, or one entry under it. */
export interface ConfigRow {
  key: string;
  kind: ConfigKind;
  entry?: JoinedEntry;
  name: string;
  tokens: number | null;
  onDemandTokens: number | null;
  note: string;
  isOpen?: boolean;
}

const sumOf = (values: readonly (number | null)[]) =>
  values.every((value) => value === null) ? null : values.reduce<number>((sum, value) => sum + (value ?? 0), 0);

function kindRow(kind: ConfigKind, entries: readonly JoinedEntry[]): ConfigRow {
  const loaded = entries.filter((entry) => entry.loading !== 'never');
  const counted = (words: string, holds: (entry: JoinedEntry) => boolean) =>
    entries.some(holds) ? [`${entries.filter(holds).length} ${words}`] : [];
  const note = [
    ...counted('name only', (entry) => entry.listing === 'name-only'),
    ...counted('used', (entry) => (entry.uses ?? 0) > 0),
    ...counted('sent but not used', (entry) => entry.uses === 0 && (entry.tokens ?? 0) > 0),
    ...counted('on demand', (entry) => entry.loading === 'on-demand'),
    ...counted('not loaded', (entry) => entry.loading === 'never'),
  ].join(', ');
  const name = `${KINDS[kind].name} (${entries.length})`;
  return {
    key: kind,
    kind,
    name,
    tokens: loaded.length ? sumOf(loaded.map((entry) => entry.tokens)) : 0,
    onDemandTokens: sumOf(loaded.map((entry) => entry.onDemandTokens)),
    note,
  };
}

/** Kinds, each with its entries. An import stays under the file that imports it. */
export function configGroups(
  entries: readonly JoinedEntry[],
  sorted: <Row extends ConfigRow>(rows: Row[]) => Row[],
): [ConfigRow, ConfigRow[]][] {
  const groups = (Object.keys(KINDS) as ConfigKind[]).flatMap((kind) => {
    const own = entries.filter((entry) => entry.kind === kind);
    const trees: (ConfigRow & { rows: ConfigRow[] })[] = [];
    own.forEach((entry, index) => {
      const { name, tokens, onDemandTokens, note = '' } = entry;
      const row = {
        key: `${kind} ${entry.path} ${name} ${kind === 'hook' ? index : ''}`,
        kind,
        entry,
        name,
        tokens,
        onDemandTokens,
        note,
      };
      const tree = entry.depth ? trees.at(-1) : undefined;
      if (!tree) trees.push({ ...row, rows: [row] });
      else Object.assign(tree, { rows: [...tree.rows, row], tokens: sumOf([tree.tokens, tokens]) });
    });
    return own.length ? [{ ...kindRow(kind, own), rows: sorted(trees).flatMap((tree) => tree.rows) }] : [];
  });
  return sorted(groups).map((group) => [group, group.rows]);
}

function nameCell({ entry, kind, name, isOpen }: ConfigRow, width: number, hasLetters: boolean): Line {
  if (!entry) return [treeMark(isOpen), categoryMark(KINDS[kind].category, hasLetters), ' ', strong(name)];
  const indent = entry.depth ? `${'  '.repeat(entry.depth + 1)}└ ` : '    ';
  const text = shortenPath(name, width - indent.length);
  return [styled('faint', indent), entry.loading === 'never' ? muted(text) : text];
}

function sizeCell(tokens: number | null, isUnknownShown: boolean, isExact = false): Line {
  return tokens ? [formatSize(tokens, !isExact)] : [muted(tokens === null && isUnknownShown ? '?' : '')];
}

export function configColumns(
  { smartTokens, entries, isJoined: hasSession, config: { isExact = false }, now }: ConfigAudit,
  hasLetters: boolean,
): Column<ConfigRow>[] {
  const lastUse: Column<ConfigRow> = {
    title: 'Last use',
    width: 8,
    isRight: true,
    rank: 2.5,
    cell: ({ entry }) =>
      entry?.lastUsedAt === undefined
        ? []
        : [entry.lastUsedAt ? `${formatRoughDuration(now - entry.lastUsedAt)} ago` : muted('none')],
  };
  const used: Column<ConfigRow> = {
    title: 'Used',
    width: 4,
    isRight: true,
    rank: 2,
    cell: ({ entry }) =>
      entry?.uses === undefined ? [] : [entry.uses ? styled('good', `×${entry.uses}`) : muted('no')],
  };
  return [
    { title: 'Name', least: 26, cell: (row, width) => nameCell(row, width, hasLetters) },
    {
      title: 'Each request',
      width: 13,
      isRight: true,
      cell: (row) => sizeCell(row.tokens, true, isExact && !hasSession),
    },
    {
      title: '% of smart',
      width: 10,
      isRight: true,
      rank: 3,
      cell: ({ tokens }) => [muted(tokens ? formatShare(tokens / smartTokens) : '')],
    },
    {
      title: 'When used',
      width: 10,
      isRight: true,
      rank: 1,
      cell: (row) => sizeCell(row.onDemandTokens, false, isExact),
    },
    {
      title: 'Its files',
      width: 9,
      isRight: true,
      rank: 6,
      cell: ({ entry }) => sizeCell(entry?.bundledTokens ?? 0, false),
    },
    ...(hasSession ? [used] : []),
    ...(entries.some(({ lastUsedAt }) => lastUsedAt !== undefined) ? [lastUse] : []),
    { title: 'Scope', width: 9, rank: 5, cell: ({ entry }) => [muted(entry?.scope ?? '')] },
    {
      title: '',
      least: 20,
      rank: 4,
      cell: ({ note, entry }) => [muted(note || (entry?.listing === 'name-only' ? 'name only' : ''))],
    },
  ];
}
