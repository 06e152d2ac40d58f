import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import type { FileCensus } from '../../platform/file-census.ts';
import { namesIn, orElse, realPath, statIfAny } from '../../platform/files.ts';
import { jsonLines } from '../../sources/json-lines.ts';
import { fieldsOf, textOf } from '../../text/json-values.ts';
import type {
  Candidate,
  ClientProcess,
  FoundSession,
  ListedKey,
  SessionPlace,
  SubagentKey,
  Survey,
} from '../harness.ts';
import { projectFolders } from '../shared/project-folders.ts';
import { codexHome, isRollout, rolloutsIn, rolloutsNear, threadIdOf } from './paths.ts';
import { parentOf } from './thread.ts';

/** Rollouts are not filed by project, so finding one costs a read of each newer one. */
const MOST_SEARCHED = 500;

interface Head {
  cwd: string;
  parentId: string | undefined;
}

/** A rollout's first record never changes. */
const heads = new Map<string, Head>();

function headOf(path: string): Head | undefined {
  const meta = heads.has(path) ? undefined : jsonLines(path).recordAt(0)?.payload;
  if (meta) heads.set(path, { cwd: realPath(textOf(fieldsOf(meta).cwd)), parentId: parentOf(fieldsOf(meta)) });
  return heads.get(path);
}

const sessionFile = (path: string, modifiedAt = statIfAny(path)?.mtimeMs ?? 0): FoundSession => ({
  id: threadIdOf(path),
  key: path,
  modifiedAt,
});

/** A revert leaves the old file behind under the same id. The time in the name tells which came later. */
function withoutSuperseded(paths: readonly string[]): string[] {
  const latest = new Map<string, string>();
  for (const path of paths) {
    const id = threadIdOf(path);
    const other = latest.get(id);
    if (!other || basename(other) < basename(path)) latest.set(id, path);
  }
  return [...latest.values()];
}

export function list(environment: Environment, onFault?: () => void): ListedKey[] {
  const paths = rolloutsIn(codexHome(environment), undefined, onFault);
  const current = new Set(withoutSuperseded(paths));
  return paths.map((key) => ({ key, kind: current.has(key) ? 'session' : 'superseded' }));
}

export const findById = (environment: Environment, idStart: string): FoundSession[] =>
  list(environment)
    .filter(({ key, kind }) => kind === 'session' && threadIdOf(key).startsWith(idStart))
    .map(({ key }) => sessionFile(key));

const locksFolder = (environment: Environment) => join(codexHome(environment), 'thread-writer-locks');

/** Current clients hold a lock file for each open thread. Linux can tell it from one that a killed client left. */
export function running(environment: Environment): [string, ClientProcess][] {
  const folder = locksFolder(environment);
  const names = namesIn(folder).filter((name) => /^[\w-]+\.lock$/.test(name));
  const held =
    names.length && process.platform === 'linux' ? orElse(() => readFileSync('/proc/locks', 'latin1'), null) : null;
  return names.flatMap((name) => {
    const stats = statIfAny(join(folder, name));
    if (!stats || (held !== null && !held.includes(`:${stats.ino} `))) return [];
    const id = basename(name, '.lock');
    return [[id, { key: id, startedAt: stats.mtimeMs, isBackground: false }]];
  });
}

export function survey(environment: Environment, census: FileCensus): Survey {
  const home = codexHome(environment);
  const { all, searched } = projectFolders(environment);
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
  const candidates: Candidate[] = [];
  for (const file of files) {
    const process = processes.get(file.id) ?? null;
    // Past the newest one here, only those that were already seen or are running can matter.
    const isWorthReading = process !== null || heads.has(file.key) || !candidates.length;
    const head = isWorthReading ? headOf(file.key) : undefined;
    const distance = head && !head.parentId ? (process ? all : searched).indexOf(head.cwd) : -1;
    if (distance >= 0)
      candidates.push({
        ...file,
        harnessId: 'codex',
        distance,
        process,
        isContinuation: () => basename(file.key).includes('_'),
      });
  }
  const newest = files[0] ? [dirname(files[0].key)] : [];
  return { candidates, folders: [join(home, 'sessions')], alsoWatched: [...newest, locksFolder(environment)] };
}

export function subagentsOf({ id, key: path }: SessionPlace): SubagentKey[] {
  // Ids open with the time at which they were made, and no child is older than its parent or began after its last write.
  const lastWrite = (statIfAny(path)?.mtimeMs ?? Infinity) + 60_000;
  const madeAt = (thread: string) => Number.parseInt(thread.replace('-', '').slice(0, 12), 16);
  const mayBeChild = (thread: string) =>
    !(madeAt(thread) < madeAt(id) || (thread[14] === '7' && madeAt(thread) > lastWrite));
  return withoutSuperseded(rolloutsNear(path))
    .filter((other) => other !== path && mayBeChild(threadIdOf(other)) && headOf(other)?.parentId === id)
    .map((other) => ({ id: threadIdOf(other), key: other }));
}
