import { dirname } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { ancestorsOf, realPath } from '../../platform/files.ts';
import { gitRootOf } from '../../platform/repository.ts';

/**
 * The working folder and those above it, short of the home folder, whose sessions are about other things.
 * `searched` stops at the repository's root: past it, only a running session is likely to be the one meant.
 */
export function projectFolders({ cwd, home }: Environment): { all: string[]; searched: string[] } {
  const aboveProjects = new Set(ancestorsOf(realPath(home)));
  const all = ancestorsOf(realPath(cwd)).filter(
    (folder, distance) => !distance || (!aboveProjects.has(folder) && dirname(folder) !== folder),
  );
  return { all, searched: all.slice(0, all.indexOf(gitRootOf(all[0] ?? cwd) ?? '') + 1 || undefined) };
}

/** Only a folder's newest sessions, and those that are running, can be the one to follow. */
export const NEWEST_SURVEYED = 50;
