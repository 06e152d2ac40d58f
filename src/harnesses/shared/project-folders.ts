import { dirname } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { ancestorsOf, realPath } from '../../platform/files.ts';
import { gitRootOf, worktreesOf } from '../../platform/repository.ts';

/** Each with its distance from the working folder. */
export type Folders = ReadonlyMap<string, number>;

/**
 * The working folder, those above it short of the home folder, whose sessions are about other things, and the
 * repository's worktrees. `searched` stops at the repository: past it, only a running session is likely to be meant.
 */
export function projectFolders({ cwd, home }: Environment): { all: Folders; searched: Folders } {
  const [aboveProjects, own] = [new Set(ancestorsOf(realPath(home))), realPath(cwd)];
  const above = ancestorsOf(own).filter(
    (folder, distance) => !distance || (!aboveProjects.has(folder) && dirname(folder) !== folder),
  );
  const root = gitRootOf(own) ?? '';
  const rootAt = above.indexOf(root);
  const steps = above.map((folder, distance) => [folder, distance] as const);
  const worktrees = (rootAt < 0 ? [] : worktreesOf(root)).map((folder) => [folder, rootAt + 0.5] as const);
  return {
    all: new Map([...steps, ...worktrees]),
    searched: new Map([...steps.slice(0, rootAt + 1 || undefined), ...worktrees]),
  };
}

/** Only a folder's newest sessions, and those that are running, can be the one to follow. */
export const NEWEST_SURVEYED = 50;
