import { knownCost } from '../../analysis/cost/bill.ts';
import { newestRows } from '../../catalogue/newest-rows.ts';
import type { SessionRow } from '../../catalogue/session-rows.ts';
import { type RunningSessions, runningSessions } from '../../reading/loaded-session.ts';
import { sessionColumns } from '../../render/panels/sessions.ts';
import { clip, prose } from '../../render/primitives/line.ts';
import { drawTable } from '../../render/primitives/table.ts';
import { plural } from '../../text/format.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { pageWidth, printJson, printLines } from '../shared/output.ts';
import { progressBar } from '../shared/progress.ts';
import { roundUsd } from '../shared/rounding.ts';

export interface SessionsOptions extends CommonOptions {
  here?: boolean;
  limit?: number;
}

const ROWS_ON_A_TERMINAL = 30;

function sessionJson(
  { id, harness, key, cwd, title, lastActive, figures }: SessionRow,
  running: RunningSessions,
  now: number,
) {
  const bill = figures?.bill();
  return {
    id,
    harness: harness.id,
    path: key,
    cwd,
    title: title(),
    lastActive: new Date(lastActive).toISOString(),
    tokens: figures?.tokens ?? 0,
    window: figures?.window ?? 0,
    model: figures?.model ?? null,
    measured: figures?.isMeasured ?? false,
    windowAssumed: figures?.isAssumed ?? true,
    sealed: !figures,
    zone: figures?.zone ?? null,
    cache: figures?.cacheAt(now).state ?? 'unknown',
    running: running.has(id),
    costUsd: bill ? roundUsd(knownCost(bill, bill.requests)) : null,
  };
}

export async function sessions(options: SessionsOptions): Promise<void> {
  const invocation = await prepare(options);
  const limit = options.limit ?? (process.stdout.isTTY && !options.json ? ROWS_ON_A_TERMINAL : Infinity);
  const { rows, isCutShort, unreadable } = await newestRows(
    invocation,
    { limit, isHereOnly: options.here ?? false },
    { onProgress: progressBar(invocation.look) },
  );
  const [running, now] = [runningSessions(invocation), Date.now()];
  if (options.json)
    return printJson({
      schemaVersion: 1,
      sessions: rows.map((row) => sessionJson(row, running, now)),
      unreadableFiles: unreadable,
    });
  const width = pageWidth();
  const notes = [
    !rows.length && `No sessions ${options.here ? 'in this project' : 'were found'}.`,
    isCutShort && `These are the newest ${rows.length}; --limit shows more.`,
    unreadable > 0 && `${plural(unreadable, 'file')} could not be read.`,
  ];
  const table = rows.length
    ? drawTable(sessionColumns(running, now, true, width), rows, { width, height: rows.length + 1 })
    : [];
  printLines(
    [...table, ...prose(notes.filter(Boolean).join(' '), width)].map((line) => clip(line, width)),
    invocation.look,
  );
}
