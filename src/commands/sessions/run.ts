import { storesOf } from '../../catalogue/listing.ts';
import { newestRows } from '../../catalogue/newest-rows.ts';
import { runningSessions } from '../../reading/invocation.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { pageWidth, printJson, printLines } from '../shared/output.ts';
import { progressBar } from '../shared/progress.ts';
import { sessionsJson } from './json.ts';
import { sessionsLines } from './text.ts';

export interface SessionsOptions extends CommonOptions {
  here?: boolean;
  limit?: number;
}

const ROWS_ON_A_TERMINAL = 30;

export async function sessions(options: SessionsOptions): Promise<void> {
  const invocation = await prepare(options);
  const limit = options.limit ?? (process.stdout.isTTY && !options.json ? ROWS_ON_A_TERMINAL : Infinity);
  const isHereOnly = options.here ?? false;
  const found = await newestRows(
    invocation,
    { limit, isHereOnly, needsCosts: options.json ?? false },
    { onProgress: progressBar(invocation.look) },
  );
  const [running, now] = [runningSessions(invocation), Date.now()];
  if (options.json) printJson(sessionsJson(found, running, now));
  else
    printLines(
      sessionsLines({ ...found, running, now, isHereOnly, stores: storesOf(invocation) }, pageWidth()),
      invocation.look,
    );
}
