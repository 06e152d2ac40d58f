import type { SessionRef } from '../../harnesses/harness.ts';
import { isFailure } from '../../platform/failure.ts';
import { Transcript } from '../../reading/transcript.ts';
import { IndexFolder } from '../index/index-folder.ts';
import { type ItemEntry, type ItemFlow, itemEntryOf } from './item-entry.ts';

export const openItemFolder = (cacheFolder: string) => new IndexFolder<ItemEntry, ItemFlow>(cacheFolder, 'items');
export type ItemFolder = ReturnType<typeof openItemFolder>;

/** Folds a session whole, and stores its entry. Null if it cannot be read. */
export function foldItems(folder: ItemFolder, session: SessionRef): { entry: ItemEntry; flow: ItemFlow } | null {
  const source = session.harness.sourceOf(session.key);
  const stamp = source.stamp();
  try {
    const loaded = stamp && new Transcript(source, [session.harness]).readWhole();
    const made = loaded && itemEntryOf(loaded, stamp.token);
    // Nothing would show that a missing source has come.
    if (made && !loaded.session.bases.has(null)) folder.save(session, made.entry, made.flow);
    return made;
  } catch (error) {
    if (isFailure(error)) return null;
    throw error;
  }
}
