import type { SessionRef } from '../../harnesses/harness.ts';
import { Failure, isFailure } from '../../platform/failure.ts';
import type { Stamp } from '../../sources/source.ts';
import type { IndexEntry, Scanned } from './entry.ts';
import type { IndexFolder } from './index-folder.ts';
import { scan } from './scan.ts';
import { presentSizes, readOpening } from './sizing.ts';

/** What a reader needs of an entry. Each takes more work than the one before, and includes it. */
export type Need = 'calls' | 'sizes' | 'opening';

export const hasBases = ({ buildsOn }: Pick<IndexEntry, 'buildsOn'>, { harness }: SessionRef) =>
  buildsOn.every((key) => harness.sourceOf(key).stamp());
const lacksSizes = ({ sizes, identity }: IndexEntry, need: Need) =>
  need !== 'calls' && !sizes && (need === 'opening' || !identity.parentId);
const lacksOpening = ({ opening, standing }: IndexEntry, need: Need) =>
  need === 'opening' && !opening && standing.latest !== null;

export const isCurrent = (entry: IndexEntry, session: SessionRef, stamp: Stamp, need: Need): boolean =>
  entry.stamp === stamp.token && !lacksSizes(entry, need) && !lacksOpening(entry, need) && hasBases(entry, session);

/** Brings a session's entry up to date, and stores it. Fails if the session cannot be read. */
function refresh(folder: IndexFolder, session: SessionRef, need: Need): Scanned {
  const { harness, key } = session;
  const source = harness.sourceOf(key);
  const stamp = source.stamp();
  if (!stamp) throw new Failure(`cannot read ${key}`);
  const stored = folder.loadWhole(session);
  const earlier =
    stored && hasBases(stored.entry, session) ? { entry: stored.entry, checkpoint: stored.annex } : undefined;
  if (earlier && isCurrent(earlier.entry, session, stamp, need)) return earlier;
  // With a new stamp and no new bytes, the old ones may have changed under the same time.
  const isRewritten = earlier?.entry.size === stamp.size;
  const scanned: Scanned =
    earlier?.entry.stamp === stamp.token ? earlier : scan(harness, source, stamp, isRewritten ? undefined : earlier);
  const { entry } = scanned;
  if (lacksSizes(entry, need)) entry.sizes = presentSizes(scanned, harness, source);
  if (lacksOpening(entry, need)) entry.opening = readOpening(harness, source);
  if (!scanned.hasGap) folder.save(session, entry, scanned.checkpoint);
  return scanned;
}

/** Null if the session cannot be read. Any other error is a fault of ours, and is not passed off as the file's. */
export function refreshIfReadable(folder: IndexFolder, session: SessionRef, need: Need): Scanned | null {
  try {
    return refresh(folder, session, need);
  } catch (error) {
    if (isFailure(error)) return null;
    throw error;
  }
}
