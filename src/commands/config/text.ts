import type { ConfigAudit } from '../../config/audit.ts';
import { resolveModel } from '../../models/resolve.ts';
import type { Environment } from '../../platform/environment.ts';
import { drawBudgets, drawConfigTotal, drawFinding, drawFolders, findingsNote } from '../../render/panels/config.ts';
import { type ConfigRow, configColumns, configGroups } from '../../render/panels/config-table.ts';
import { drawHeader } from '../../render/panels/header.ts';
import { clip, heading, type Line, prose } from '../../render/primitives/line.ts';
import { drawTable } from '../../render/primitives/table.ts';
import { formatLimit } from '../../text/format.ts';
import { homeRelative, nearPath, projectName } from '../../text/plain-text.ts';

const ROWS_OF_A_KIND = 12;

export interface ConfigPage extends ConfigAudit {
  harnessName: string;
  showsAll: boolean;
}

function firstRows(group: ConfigRow, rows: ConfigRow[]): ConfigRow[] {
  const rest = rows.slice(ROWS_OF_A_KIND);
  const [next] = rest;
  if (rest.length < 2 || !next?.entry) return rows;
  const total = (key: 'tokens' | 'onDemandTokens') => rest.reduce((sum, row) => sum + (row[key] ?? 0), 0);
  const entry = {
    ...next.entry,
    scope: '',
    loading: 'never',
    depth: 0,
    listing: undefined,
    bundledTokens: 0,
    uses: undefined,
    lastUsedAt: undefined,
  } as const;
  return [
    ...rows.slice(0, ROWS_OF_A_KIND),
    {
      ...group,
      entry,
      name: `${rest.length} more`,
      tokens: total('tokens'),
      onDemandTokens: total('onDemandTokens'),
      note: '--all lists them',
    },
  ];
}

export function configLines(page: ConfigPage, { cwd, home }: Environment, width: number, hasLetters: boolean): Line[] {
  const { config, entries, findings, harnessName, showsAll } = page;
  const groups = configGroups(entries, (rows) => rows.toSorted((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0)));
  const rows = groups.flatMap(([group, own]) => [group, ...(showsAll ? own : firstRows(group, own))]);
  const columns = configColumns(page, hasLetters);
  const folders = drawFolders(page, (path) => nearPath(path, cwd, home), width);
  const { name: model, window } = resolveModel(config.model);
  return [
    drawHeader({ project: projectName(homeRelative(cwd, '')), title: 'config', harness: harnessName, model }, width),
    [],
    drawConfigTotal(page, width),
    ...drawBudgets(config, width),
    [],
    ...(rows.length
      ? drawTable(columns, rows, { width, height: rows.length + 1 })
      : prose('No instruction files, skills, agents, MCP servers or hooks apply here.', width)),
    [],
    ...(folders.length ? [...folders, []] : []),
    heading('Findings', width, findingsNote(findings)),
    ...findings.flatMap((finding) => drawFinding(finding, nearPath(finding.path, cwd, home), width)),
    [],
    ...prose(
      `For ${model} (${config.modelSource}${window ? '' : '; not in the model table'}), whose whole window is taken as ${formatLimit(config.modelWindow)}. The client's own prompt, tools and skills are not counted. ~ marks an estimate, and ? a size that files cannot tell. Last use is from the sessions of the last 30 days and the client's own counts.`,
      width,
    ),
  ].map((line) => clip(line, width));
}
