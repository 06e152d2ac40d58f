import { cacheFolder, type Environment } from '../../platform/environment.ts';
import { hasBases } from '../index/refresh.ts';
import type { ScanResult } from '../index/scan-jobs.ts';
import { runScans } from '../index/scan-pool.ts';
import type { UpdateOptions } from '../index/session-index.ts';
import type { Listed, Listing } from '../listing.ts';
import type { ItemEntry, ItemFlow } from './item-entry.ts';
import { foldItems, openItemFolder } from './item-folder.ts';

/** A session with its entry in the item index. */
export interface Itemised {
  session: Listed;
  entry: ItemEntry;
  /** With the entry that it goes with, which is a later one if the session has changed. Null if it has gone. */
  withFlow(): { entry: ItemEntry; flow: ItemFlow } | null;
}

export interface ItemIndex {
  sessions: Itemised[];
  unreadable: number;
}

/** Those written since a time. Each that is new or has changed is folded, and is stored as soon as it is done. */
export async function readItemIndex(
  listing: Listing,
  since: number,
  environment: Environment,
  { onProgress, signal }: UpdateOptions = {},
): Promise<ItemIndex> {
  const folder = openItemFolder(cacheFolder(environment));
  const entries = new Map<Listed, ItemEntry | null>();
  const wanted = listing.sessions.filter(({ stamp }) => stamp.modifiedAt >= since);
  const stale = wanted.filter((session) => {
    const entry = folder.loadEntry(session);
    if (entry?.stamp === session.stamp.token && hasBases(entry, session)) entries.set(session, entry);
    return !entries.has(session);
  });
  const bytes = stale.reduce((sum, { stamp }) => sum + stamp.size, 0);
  let [done, left] = [0, stale.length];
  const sessions = stale.map(({ harness, key }): [string, string] => [harness.id, key]);
  const take = ([job, entry]: ScanResult<ItemEntry>) => {
    const session = stale[job] as Listed;
    entries.set(session, entry);
    done += session.stamp.size;
    onProgress?.(done / bytes, --left);
  };
  if (left) await runScans({ cacheFolder: folder.cacheFolder, need: 'items', sessions }, bytes, take, signal);
  folder.sweep(listing.harnesses, listing.sessions);

  const itemised = wanted.flatMap((session): Itemised[] => {
    const entry = entries.get(session);
    if (!entry) return [];
    const withFlow = () => {
      const stored = folder.loadWhole(session);
      return stored?.entry.stamp === entry.stamp ? { entry, flow: stored.annex } : (foldItems(folder, session) ?? null);
    };
    return [{ session, entry, withFlow }];
  });
  return { sessions: itemised, unreadable: listing.unreadable + wanted.length - itemised.length };
}

/** When each config entry was last used in these, by `kind:name`. */
export function lastUsesOf(sessions: readonly Itemised[]): Map<string, number> {
  const times = new Map<string, number>();
  for (const { entry } of sessions)
    for (const [key, time] of entry.lastUses) times.set(key, Math.max(time, times.get(key) ?? 0));
  return times;
}
