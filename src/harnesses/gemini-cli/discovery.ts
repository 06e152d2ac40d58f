import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import type { FileCensus } from '../../platform/file-census.ts';
import { filesUnder, namesIn, orElse, readFieldsIfAny, readText, realPath, statIfAny } from '../../platform/files.ts';
import { jsonFile } from '../../sources/json-file.ts';
import { fieldsOf, textOf } from '../../text/json-values.ts';
import type { Candidate, FoundSession, ListedKey, SessionPlace, SubagentKey, Survey } from '../harness.ts';
import { NEWEST_SURVEYED, projectFolders } from '../shared/project-folders.ts';

/** The variable stands for the home folder, not for the client's own. */
export const geminiFolder = ({ home, variables, dataFolder }: Environment): string =>
  dataFolder ?? join(variables.GEMINI_CLI_HOME || home, '.gemini');

/** Under the macOS sandbox the client cannot write to its own folder, and uses one in the cache. */
export function stores(environment: Environment): string[] {
  const folder = geminiFolder(environment);
  const sandboxed = environment.dataFolder ? [] : [join(folder, '..', '.cache', '.gemini')];
  return [folder, ...sandboxed].map((own) => join(own, 'tmp'));
}

const isChat = (name: string) => /\.jsonl?$/.test(name);

/** Resuming a session of the older format leaves it beside its twin. */
function withoutTwins<File extends { path: string }>(files: readonly File[]): File[] {
  const all = new Set(files.map(({ path }) => path));
  return files.filter(({ path }) => !all.has(`${path}l`));
}

export function list(environment: Environment, onFault?: () => void): ListedKey[] {
  const paths = stores(environment).flatMap((store) =>
    namesIn(store).flatMap((name) => filesUnder(join(store, name, 'chats'), isChat, 1, onFault)),
  );
  return withoutTwins(paths.map((path) => ({ path }))).map(({ path }) => ({
    key: path,
    kind: basename(dirname(path)) === 'chats' ? 'session' : 'subagent',
  }));
}

/** A session's name ends with the start of its id; a subagent's is its id. */
const idInName = (path: string) => basename(path).replace(/^session-.*-(?=[^-]+$)|\.jsonl?$/g, '');

export function findById(environment: Environment, idStart: string): FoundSession[] {
  return list(environment)
    .filter(({ key }) => idInName(key).startsWith(idStart.slice(0, 8)))
    .map(({ key }) => ({
      id: textOf(jsonFile(key).recordAt(0)?.sessionId) || idInName(key),
      key,
      modifiedAt: statIfAny(key)?.mtimeMs ?? 0,
    }))
    .filter(({ id }) => id.startsWith(idStart));
}

/** A transcript does not say where it was started, but a file beside its folder does. */
export function projectRootOf(path: string): string | undefined {
  const chats = [dirname(path), dirname(dirname(path))].find((folder) => basename(folder) === 'chats');
  const root = chats && orElse(() => readText(join(chats, '..', '.project_root'), 1).trim(), '');
  // On Windows it is written in lower case.
  return (root && process.platform === 'win32' ? realPath(root) : root) || undefined;
}

/** The way to find a project's folders in a store. */
export function folderFinder(store: string): (project: string) => string[] {
  const names = new Set(namesIn(store));
  const slugs = fieldsOf(names.size ? readFieldsIfAny(join(store, '..', 'projects.json'))?.projects : null);
  const hasHashedNames = [...names].some((name) => /^[\da-f]{64}$/.test(name));
  const slugOf = (project: string) =>
    textOf(slugs[project]) || [...names].find((name) => projectRootOf(join(store, name, 'chats', 'any')) === project);
  return (project) => {
    const hashed = hasHashedNames
      ? process.getBuiltinModule('node:crypto').createHash('sha256').update(project).digest('hex')
      : '';
    // On Windows the client records a path in lower case.
    const lower = project.toLowerCase();
    const isSamePlace = lower !== project && (!statIfAny(lower) || realPath(lower) === project);
    const named = slugOf(project) ?? (isSamePlace ? slugOf(lower) : undefined);
    return [named ?? '', hashed].filter((name) => names.has(name)).map((name) => join(store, name));
  };
}

export function survey(environment: Environment, census: FileCensus): Survey {
  const finders = stores(environment).map(folderFinder);
  const found = [...projectFolders(environment).searched].map(([project, distance]) => ({
    distance,
    folders: finders.flatMap((foldersFor) => foldersFor(project)),
  }));
  const candidates = found.flatMap(({ folders, distance }) =>
    folders
      .flatMap((folder) => withoutTwins(census.newestUnder(join(folder, 'chats'), isChat, 0).slice(0, NEWEST_SURVEYED)))
      .map(
        ({ path, modifiedAt }): Candidate => ({
          id: idInName(path),
          key: path,
          modifiedAt,
          harnessId: 'gemini-cli',
          distance,
          process: null,
          isContinuation: () => false,
        }),
      ),
  );
  return {
    candidates,
    folders: stores(environment).slice(0, 1),
    alsoWatched: found.flatMap(({ folders }) => folders).map((folder) => join(folder, 'chats')),
  };
}

export const subagentsOf = ({ id, key: path }: SessionPlace): SubagentKey[] =>
  /^[\w-]+$/.test(id)
    ? filesUnder(join(dirname(path), id), isChat, 0).map((file) => ({ id: idInName(file), key: file }))
    : [];
