import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { once } from '../../collections/memoize.ts';
import type { Environment } from '../../platform/environment.ts';
import { namesIn, orElse, statIfAny } from '../../platform/files.ts';
import type { ClientProcess } from '../harness.ts';
import { codexHome, rolloutsIn } from './paths.ts';

/** Where the system does not say who holds a lock, it is believed for this long after its thread's last sign of life. */
const TRUSTED_MS = 30 * 60_000;

export const locksFolder = (environment: Environment): string => join(codexHome(environment), 'thread-writer-locks');

/** Current clients hold a lock file for each open thread. Closing the terminal leaves the file behind. */
export function running(environment: Environment): [string, ClientProcess][] | null {
  const folder = locksFolder(environment);
  if (!statIfAny(folder)) return null;
  const names = namesIn(folder).filter((name) => /^[\w-]+\.lock$/.test(name));
  const held =
    names.length && process.platform === 'linux' ? orElse(() => readFileSync('/proc/locks', 'latin1'), null) : null;
  const rollouts = once(() => rolloutsIn(codexHome(environment), ['sessions']));
  const isRecent = (path: string) => Date.now() - (statIfAny(path)?.mtimeMs ?? 0) < TRUSTED_MS;
  return names.flatMap((name) => {
    const [id, path] = [basename(name, '.lock'), join(folder, name)];
    const stats = statIfAny(path);
    if (!stats) return [];
    const isHeld =
      held?.includes(`:${stats.ino} `) ??
      (isRecent(path) || rollouts().some((rollout) => rollout.includes(id) && isRecent(rollout)));
    return isHeld ? [[id, { key: id, startedAt: stats.mtimeMs, isBackground: false }]] : [];
  });
}
