import { basename, join, resolve } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { ancestorsOf, filesUnder } from '../../platform/files.ts';
import { compressedLines, isCompressed } from '../../sources/compressed-lines.ts';
import { jsonLines } from '../../sources/json-lines.ts';
import type { Source } from '../../sources/source.ts';

const STORES = ['sessions', 'archived_sessions'];

export const codexHome = ({ home, cwd, variables, dataFolder }: Environment): string =>
  dataFolder ?? (variables.CODEX_HOME ? resolve(cwd, variables.CODEX_HOME) : join(home, '.codex'));

export const isRollout = (name: string) => /^rollout-.*\.jsonl(\.zst)?$/.test(name);

export const rolloutsIn = (home: string, stores = STORES, onFault?: () => void): string[] =>
  stores.flatMap((store) => filesUnder(join(home, store), isRollout, 3, onFault));

/** `rollout-TIME-THREAD.jsonl`, or after a revert `rollout-TIME-THREAD_ROLLOUT.jsonl`. */
export const threadIdOf = (path: string): string =>
  basename(path).replace(/^rollout-(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?|[_.].*/g, '');

/** The rollouts that are kept with this one, wherever it was copied to. */
export function rolloutsNear(path: string): string[] {
  const [, folder = '', ...above] = ancestorsOf(path);
  const store = [folder, ...above.slice(0, 3)].find((candidate) => STORES.includes(basename(candidate)));
  return store ? rolloutsIn(join(store, '..')) : filesUnder(folder, isRollout, 0);
}

export const rolloutSource = (path: string): Source => (isCompressed(path) ? compressedLines : jsonLines)(path);
