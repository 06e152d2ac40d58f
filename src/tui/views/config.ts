import { withLastUses } from '../../catalogue/last-uses.ts';
import { memoize } from '../../collections/memoize.ts';
import { auditConfig, type ConfigAudit } from '../../config/audit.ts';
import type { Finding } from '../../config/findings.ts';
import { configFeed } from '../../live/config-feed.ts';
import { viewedContext } from '../../live/selectors.ts';
import type { ShownConfig, State } from '../../live/store.ts';
import type { Invocation } from '../../reading/invocation.ts';
import { marked, severityMark } from '../../render/panels/advice.ts';
import { drawBudgets, drawConfigTotal, drawFinding, drawFolders, findingsNote } from '../../render/panels/config.ts';
import { type ConfigRow, configColumns, configGroups } from '../../render/panels/config-table.ts';
import { heading, type Line, muted, prose, rowGutter, type Size } from '../../render/primitives/line.ts';
import { fixedPanel, stackPanels } from '../../render/primitives/stack.ts';
import { drawTable } from '../../render/primitives/table.ts';
import { homeRelative, nearPath } from '../../text/plain-text.ts';
import { changeLines } from '../config-changes.ts';
import { createList, listState, matcher, type Sorts, sortRows, toggleRow } from '../list.ts';
import type { View } from '../view.ts';

type Row = ConfigRow | Finding;
const isFinding = (row: Row | undefined): row is Finding => row !== undefined && 'fix' in row;

const SORTS: Sorts<ConfigRow> = {
  'Each request': (row) => row.tokens ?? 0,
  'When used': (row) => row.onDemandTokens ?? 0,
  'Last use': (row) => row.entry?.lastUsedAt ?? 0,
  Name: (row) => row.name.toLowerCase(),
};
/** A kind with more entries than this starts closed. */
const OPEN_UP_TO = 8;

const auditOf = memoize((state: State): ConfigAudit | null => {
  const { config, shown } = state;
  if (!config) return null;
  const context = viewedContext(state);
  const removed = config.changes.flatMap(({ change, entry }) => (change === 'removed' && entry ? [entry] : []));
  const isOwnFolder = shown && context && shown.session.cwd === config.cwd;
  const use = isOwnFolder ? { window: context.entries, uses: shown.session.uses, removed } : undefined;
  return auditConfig(withLastUses(config.resolved, config.lastUses ?? null), config.preferences, use, state.now);
});

const list = createList<Row>({
  id: 'config',
  keyOf: (row) => (isFinding(row) ? `${row.id} ${row.message}` : row.key),
  sorts: SORTS,
  rows(state, filter, sortedBy) {
    const matches = matcher(filter);
    const { toggled } = listState(state, 'config');
    const { entries: all = [], findings = [] } = auditOf(state) ?? {};
    const entries = all.filter(({ kind, name, scope, note = '', listing = '' }) =>
      matches(`${kind} ${name} ${scope} ${note} ${listing}`),
    );
    const rows = configGroups(entries, (unsorted) => sortRows(unsorted, SORTS[sortedBy])).flatMap(([group, own]) => {
      const isOpen = (filter !== '' || own.length <= OPEN_UP_TO) !== toggled.has(group.key);
      return [{ ...group, isOpen }, ...(isOpen ? own : [])];
    });
    return [...rows, ...findings.filter((finding) => matches(finding.message))];
  },
});

function drawFindings(
  findings: readonly Finding[],
  selected: number,
  where: (path: string) => string,
  { width, height }: Size,
): Line[] {
  const gutter = (index: number) => rowGutter(index - selected, width);
  const brief = findings.map(
    ({ severity, message }, index): Line => [...gutter(index), severityMark(severity), message],
  );
  const opened = findings.map((finding, index) =>
    drawFinding(finding, where(finding.path), width - 1).map((line): Line => [...gutter(index), ...line]),
  );
  const chosen = opened[selected];
  const lines =
    opened.flat().length < height ? opened.flat() : chosen ? [...chosen, ...brief.slice(selected + 1)] : brief;
  return [heading('Findings', width, findingsNote(findings)), ...lines];
}

function drawConfigView(
  state: State,
  config: ShownConfig,
  { width, height }: Size,
  { environment }: Invocation,
): Line[] {
  const { resolved } = config;
  const { rows, row, selected, sortedBy } = list.view(state);
  const table = rows.filter((candidate): candidate is ConfigRow => !isFinding(candidate));
  const findings = rows.filter(isFinding);
  const audit = auditOf(state) as ConfigAudit;
  const { entries } = audit;
  const columns = configColumns(audit, state.hasLetters);
  const where = (path: string) => nearPath(path, config.cwd, environment.home);
  const entry = isFinding(row) ? undefined : row?.entry;
  const detail = entry
    ? [where(entry.path), entry.isRecorded ? 'as sent in this session' : 'predicted from files', entry.note]
        .filter(Boolean)
        .join(' · ')
    : isFinding(row)
      ? ''
      : (row?.note ?? '');
  const isForeign = state.shown !== null && state.shown.session.cwd !== config.cwd;
  const elsewhere = isForeign
    ? marked(
        severityMark('warning'),
        `This session's folder is not on this machine: Items shows what it was sent. Below is the config of ${homeRelative(config.cwd, environment.home)}.`,
        width,
      )
    : [];
  const findingsPanel = (lines: number) =>
    drawFindings(findings, selected - table.length, where, { width, height: lines });
  const drawEntries = (lines: number): Line[] =>
    table.length
      ? [...drawTable(columns, table, { width, height: lines - 1 }, { selected, sortedBy }), [muted(` ${detail}`)]]
      : prose(
          entries.length
            ? 'Nothing matches the filter.'
            : `Nothing is configured for ${homeRelative(config.cwd, environment.home)}.`,
          width,
        );
  return stackPanels(
    [
      fixedPanel(1, [...elsewhere, drawConfigTotal(audit, width), ...drawBudgets(resolved, width)], 1),
      fixedPanel(2, changeLines(state, width, Math.max(3, Math.floor(height / 5))), 3),
      { rank: isFinding(row) ? 4 : 3, least: Math.min(4, table.length + 2), most: table.length + 2, draw: drawEntries },
      height >= 30 && fixedPanel(5, drawFolders(audit, where, width)),
      {
        rank: isFinding(row) ? 3 : 4,
        least: isFinding(row)
          ? Math.min(height - 1, 1 + drawFinding(row, where(row.path), width - 1).length)
          : Math.min(2, findings.length + 1),
        most: findingsPanel(Infinity).length,
        draw: findingsPanel,
      },
    ],
    height,
  );
}

export const configView: View = {
  id: 'config',
  title: 'Config',
  standsAlone: true,
  feed: configFeed,
  draw: (state, size, invocation) =>
    state.config ? drawConfigView(state, state.config, size, invocation) : [[muted('Reading the config…')]],
  bindings: [
    ...list.bindings,
    {
      keys: ['enter', ' '],
      label: '⏎',
      help: 'Open or close a kind',
      hint: 'open',
      when: (state) => {
        const { row } = list.view(state);
        return row !== undefined && !isFinding(row) && !row.entry;
      },
      run: (state) => toggleRow(state, 'config', (list.view(state).row as ConfigRow).kind),
    },
  ],
};
