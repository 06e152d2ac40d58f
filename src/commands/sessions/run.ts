import { findRows, type RowQuery } from '../../catalogue/find-rows.ts';
import { storesOf } from '../../catalogue/listing.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { pageWidth, printJson, printLines, printStoreFaults } from '../shared/output.ts';
import { progressBar } from '../shared/progress.ts';
import { sessionsJson } from './json.ts';
import { sessionsLines } from './text.ts';

export interface SessionsOptions extends CommonOptions {
  here?: boolean;
  running?: boolean;
  sort?: RowQuery['order'];
  limit?: number;
}

const ROWS_ON_A_TERMINAL = 30;

export async function sessions(options: SessionsOptions): Promise<void> {
  const invocation = await prepare(options);
  printStoreFaults(invocation);
  const limit = options.limit ?? (process.stdout.isTTY && !options.json ? ROWS_ON_A_TERMINAL : Infinity);
  const query = {
    limit,
    order: options.sort ?? 'active',
    isHereOnly: options.here ?? false,
    isRunningOnly: options.running ?? false,
  };
  const found = await findRows(invocation, query, { onProgress: progressBar(invocation.look) });
  if (options.json) printJson(sessionsJson(found, Date.now()));
  else printLines(sessionsLines(found, query, storesOf(invocation), Date.now(), pageWidth()), invocation.look);
}
