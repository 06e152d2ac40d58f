import type { SessionRef } from '../../harnesses/harness.ts';
import { HARNESSES } from '../../harnesses/registry.ts';
import type { ItemEntry } from '../items/item-entry.ts';
import { foldItems, openItemFolder } from '../items/item-folder.ts';
import type { IndexEntry } from './entry.ts';
import { IndexFolder } from './index-folder.ts';
import { type Need, refreshIfReadable } from './refresh.ts';

/** Work that threads share. Each takes the next session by raising the counter. */
export interface ScanJobs {
  cacheFolder: string;
  need: Need | 'items';
  sessions: [harnessId: string, key: string][];
  counter: Int32Array;
}

/** The entry is null if the session cannot be read. */
export type ScanResult<Entry = IndexEntry | ItemEntry> = [job: number, Entry | null];

export function* takeJobs({ cacheFolder, need, sessions, counter }: ScanJobs): Generator<ScanResult> {
  const [folder, itemFolder] = [new IndexFolder(cacheFolder), openItemFolder(cacheFolder)];
  const read = (session: SessionRef) =>
    need === 'items' ? foldItems(itemFolder, session) : refreshIfReadable(folder, session, need);
  for (let job = Atomics.add(counter, 0, 1); job < sessions.length; job = Atomics.add(counter, 0, 1)) {
    const [harnessId, key = ''] = sessions[job] ?? [];
    const harness = HARNESSES.find(({ id }) => id === harnessId);
    yield [job, (harness && read({ harness, key })?.entry) ?? null];
  }
}
