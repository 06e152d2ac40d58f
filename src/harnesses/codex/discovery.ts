import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import type { FileCensus } from '../../platform/file-census.ts';
import { statIfAny } from '../../platform/files.ts';
import { fieldsOf, textOf } from '../../text/json-values.ts';
import type { FoundSession, ListedKey, SessionPlace, SubagentKey, Survey } from '../harness.ts';
import { filesById, MOST_SEARCHED, StartFolders } from '../shared/head-survey.ts';
import { locksFolder, running } from './locks.ts';
import { codexHome, isRollout, rolloutSource, rolloutsIn, rolloutsNear, threadIdOf } from './paths.ts';
import { parentOf } from './thread.ts';

interface Head {
  cwd: string;
  parentId: string | undefined;
}

/** A rollout's first record never changes. */
const heads = new Map<string, Head>();

function headOf(path: string): Head | undefined {
  const meta = heads.has(path) ? undefined : rolloutSource(path).recordAt(0)?.payload;
  if (meta) heads.set(path, { cwd: textOf(fieldsOf(meta).cwd), parentId: parentOf(fieldsOf(meta)) });
  return heads.get(path);
}

const startFolders = new StartFolders((path) => (headOf(path)?.parentId ? null : headOf(path)?.cwd));

const sessionFile = (path: string, modifiedAt = statIfAny(path)?.mtimeMs ?? 0): FoundSession => ({
  id: threadIdOf(path),
  key: path,
  modifiedAt,
});

/** A revert leaves the old file behind under the same id. The time in the name tells which came later. */
function withoutSuperseded(paths: readonly string[]): string[] {
  const latest = new Map<string, string>();
  // An unpacked copy beats the compressed one.
  const order = (path: string) => basename(path).replace(/l\.zst$/, '');
  for (const path of paths) {
    const id = threadIdOf(path);
    const other = latest.get(id);
    if (!other || order(other) < order(path)) latest.set(id, path);
  }
  return [...latest.values()];
}

export const stores = (environment: Environment): string[] => [join(codexHome(environment), 'sessions')];

export function list(environment: Environment, onFault?: () => void): ListedKey[] {
  const paths = rolloutsIn(codexHome(environment), undefined, onFault);
  const current = new Set(withoutSuperseded(paths));
  return paths.map((key) => ({ key, kind: current.has(key) ? 'session' : 'superseded' }));
}

export const findById = (environment: Environment, idStart: string): FoundSession[] =>
  filesById(withoutSuperseded(rolloutsIn(codexHome(environment))), threadIdOf, idStart);

export function survey(environment: Environment, census: FileCensus): Survey {
  const home = codexHome(environment);
  const processes = new Map(running(environment));
  const ids = [...processes.keys()];
  const times = new Map(
    census
      .newestUnder(join(home, 'sessions'), isRollout, 3)
      .filter(({ path }, age) => age < MOST_SEARCHED || ids.some((id) => path.includes(id)))
      .map(({ path, modifiedAt }) => [path, modifiedAt]),
  );
  const files = withoutSuperseded([...times.keys()]).map((path) =>
    sessionFile(path, processes.has(threadIdOf(path)) ? undefined : times.get(path)),
  );
  const candidates = startFolders
    .candidatesAmong(files, 'codex', environment, processes)
    .map((candidate) => ({ ...candidate, isContinuation: () => basename(candidate.key).includes('_') }));
  const newest = files[0] ? [dirname(files[0].key)] : [];
  return { candidates, folders: [join(home, 'sessions')], alsoWatched: [...newest, locksFolder(environment)] };
}

/** With those that they started in turn. */
export function subagentsOf({ id, key: path }: SessionPlace): SubagentKey[] {
  // Ids open with the time at which they were made, and no child is older than its parent or began after its last write.
  const madeAt = (thread: string) => Number.parseInt(thread.replace('-', '').slice(0, 12), 16);
  const others = withoutSuperseded(rolloutsNear(path))
    .map((key) => ({ id: threadIdOf(key), key }))
    .filter((other) => !(madeAt(other.id) < madeAt(id)));
  const family = new Map([[id, path]]);
  for (const [parent, file] of family) {
    const lastWrite = (statIfAny(file)?.mtimeMs ?? Infinity) + 60_000;
    for (const { id: own, key } of others) {
      const mayBeChild = !(madeAt(own) < madeAt(parent) || (own[14] === '7' && madeAt(own) > lastWrite));
      if (mayBeChild && !family.has(own) && headOf(key)?.parentId === parent) family.set(own, key);
    }
  }
  return [...family].slice(1).map(([own, key]) => ({ id: own, key }));
}

/** Each of the sessions that run at one time has its own share of an account's readings. */
const READ_FOR_LIMITS = 4;

export const latestRollouts = (account: Environment, census: FileCensus): string[] =>
  census
    .newestUnder(join(codexHome(account), 'sessions'), isRollout, 3)
    .slice(0, READ_FOR_LIMITS)
    .map(({ path }) => path);
