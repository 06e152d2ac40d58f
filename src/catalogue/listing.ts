import type { Harness, ListedKey, SessionRef } from '../harnesses/harness.ts';
import type { Environment } from '../platform/environment.ts';
import { isInside, realPath } from '../platform/files.ts';
import { gitRootOf } from '../platform/repository.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { Stamp } from '../sources/source.ts';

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
  for (const harness of harnesses) {
    for (const { key, kind } of harness.list(environment, () => listing.unreadable++)) {
      const stamp = harness.sourceOf(key).stamp();
      if (!stamp) listing.unreadable++;
      else if (stamp.size) listing.sessions.push({ harness, key, kind, stamp });
    }
  }
  listing.sessions.sort((a, b) => b.stamp.modifiedAt - a.stamp.modifiedAt);
  return listing;
}

/** Whether a session was started in this project: in its repository, or with none, in or above the working folder. */
export function hereTest({ cwd, home }: Environment): (folder: string | null) => boolean {
  const [here, realHome] = [realPath(cwd), realPath(home)];
  const gitRoot = gitRootOf(here);
  const root = gitRoot && !isInside(gitRoot, realHome) ? gitRoot : null;
  return (folder) =>
    folder !== null &&
    (isInside(root ?? here, folder) || (!root && isInside(folder, here) && !isInside(folder, realHome)));
}
