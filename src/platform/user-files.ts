import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { Failure, isMissing, reasonOf } from './failure.ts';
import { realPath, statIfAny, withFile } from './files.ts';

/** With any byte order mark, so that it can be written back the same. Null if there is no such file. */
export function readUserFile(path: string): string | null {
  try {
    return withFile(path, (descriptor) =>
      new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(descriptor)),
    );
  } catch (error) {
    if (isMissing(error) && !lstatSync(path, { throwIfNoEntry: false })) return null;
    const reason = isMissing(error)
      ? 'it is a link to nothing'
      : error instanceof TypeError
        ? 'it is not saved as UTF-8'
        : reasonOf(error);
    throw new Failure(`cannot read ${path}: ${reason}`);
  }
}

/** For `setup` alone. A reader sees the old file or the new one, and its mode and its links stay. */
export function writeUserFile(path: string, text: string): void {
  const [target, stats] = [realPath(path), statIfAny(path)];
  const draft = `${target}.${process.pid}.tmp`;
  try {
    if (stats) accessSync(target, constants.W_OK);
    mkdirSync(dirname(target), { recursive: true });
    // A rename would part it from its hard links.
    if (stats && stats.nlink > 1) writeFileSync(target, text);
    else {
      writeFileSync(draft, text, { mode: 0o600, flush: true });
      if (stats) chmodSync(draft, stats.mode);
      renameSync(draft, target);
    }
  } catch (error) {
    if (statIfAny(draft)) rmSync(draft);
    throw new Failure(`cannot write ${path}: ${reasonOf(error)}`);
  }
}
