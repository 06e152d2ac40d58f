import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from '../collections/memoize.ts';
import { digestOf } from '../text/digest.ts';
import { errorCode } from './failure.ts';
import { statIfAny } from './files.ts';
import { removeOlderThan } from './own-cache.ts';

/** Longer than a plan's week, in which a limit is announced once. */
const KEPT_MS = 8 * 86_400_000;

/** The way to be the one process that acts on an event. Where nothing can be written, each process does. */
export function claimsIn(folder: string): (event: string) => boolean {
  const sweep = once(() => removeOlderThan(folder, KEPT_MS));
  return (event) => {
    sweep();
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(folder, digestOf(event).toString(36)), '', { flag: 'wx', mode: 0o600 });
      return true;
    } catch (error) {
      return errorCode(error) !== 'EEXIST' || !statIfAny(folder)?.isDirectory();
    }
  };
}
