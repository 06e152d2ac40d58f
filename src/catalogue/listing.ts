import { LONGEST_SILENCE_MS } from '../analysis/activity.ts';
import type { Harness, ListedKey, SessionRef } from '../harnesses/harness.ts';
import { realPath } from '../platform/files.ts';
import type { Invocation, RunningSessions } from '../reading/invocation.ts';
import type { Stamp } from '../sources/source.ts';
import { homeRelative } from '../text/plain-text.ts';

export interface Listed extends SessionRef, ListedKey {
  stamp: Stamp;
}

export interface Listing {
  harnesses: readonly Harness[];
  /** The newest first. */
  sessions: Listed[];
  unreadable: number;
}

/** Every transcript of every harness. One that has vanished since it was listed is counted. */
export function listSessions({ harnesses, environment }: Invocation): Listing {
  const listing: Listing = { harnesses, sessions: [], unreadable: 0 };
  const byState = new Map<string, Listed>();
  for (const harness of harnesses) {
    for (const { key, kind } of harness.list(environment, () => listing.unreadable++)) {
      const stamp = harness.sourceOf(key).stamp();
      if (!stamp) listing.unreadable++;
      // Links to one file have one stamp, and the path with no link in it is kept.
      else if (stamp.size && (!byState.has(stamp.token) || realPath(key) === key))
        byState.set(stamp.token, { harness, key, kind, stamp });
    }
  }
  listing.sessions = [...byState.values()].sort((a, b) => b.stamp.modifiedAt - a.stamp.modifiedAt);
  return listing;
}

export const storesOf = ({ harnesses, environment }: Invocation): string[] =>
  harnesses.flatMap((harness) => harness.stores(environment)).map((folder) => homeRelative(folder, environment.home));

/** Why whole stores, such as a database, cannot be read. */
export const storeFaults = ({ harnesses, environment }: Invocation): string[] =>
  harnesses.flatMap((harness) => harness.faults?.(environment) ?? []);

/** A session's key has its id in it, so this needs no record. Its subagents' keys may have it too. */
export function mayBeRunning(running: RunningSessions): (session: Listed) => boolean {
  const ids = new Map([...running].map(([harnessId, processes]) => [harnessId, [...processes.keys()]]));
  return ({ harness, key, stamp }) =>
    ids.get(harness.id)?.some((id) => key.includes(id)) ?? Date.now() - stamp.modifiedAt < LONGEST_SILENCE_MS;
}
