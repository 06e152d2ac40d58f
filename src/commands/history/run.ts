import { hereTest } from '../../catalogue/here-test.ts';
import { type History, tallyHistory } from '../../catalogue/history.ts';
import type { IndexEntry } from '../../catalogue/index/entry.ts';
import { SessionIndex } from '../../catalogue/index/session-index.ts';
import { type Listed, listSessions, storesOf } from '../../catalogue/listing.ts';
import type { Invocation } from '../../reading/invocation.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { pageWidth, printJson, printLines, printStoreFaults } from '../shared/output.ts';
import { progressBar } from '../shared/progress.ts';
import { historyJson } from './json.ts';
import { historyLines } from './text.ts';

export interface HistoryOptions extends CommonOptions {
  since?: number;
  here?: boolean;
}

export async function readHistory(
  invocation: Invocation,
  { since = 0, here }: HistoryOptions,
  onProgress?: (share: number) => void,
): Promise<[History, unreadable: number]> {
  const listing = listSessions(invocation);
  const sessions = listing.sessions.filter(({ stamp }) => stamp.modifiedAt >= since);
  const index = new SessionIndex(invocation.environment);
  await index.update(sessions, 'calls', { onProgress });
  index.sweep(listing);
  const isHere = hereTest(invocation);
  const entries = sessions.flatMap((session): [Listed, IndexEntry][] => {
    const entry = index.get(session);
    return entry && (!here || isHere(entry)) ? [[session, entry]] : [];
  });
  const unreadable = listing.unreadable + sessions.filter((session) => index.isUnreadable(session)).length;
  return [tallyHistory(entries, since, invocation), unreadable];
}

export async function history(options: HistoryOptions): Promise<void> {
  const invocation = await prepare(options);
  printStoreFaults(invocation);
  const [found, unreadable] = await readHistory(invocation, options, progressBar(invocation.look));
  if (options.json) printJson(historyJson(found, unreadable));
  else
    printLines(
      historyLines(
        { ...found, unreadable, since: options.since, stores: storesOf(invocation), home: invocation.environment.home },
        pageWidth(),
      ),
      invocation.look,
    );
}
