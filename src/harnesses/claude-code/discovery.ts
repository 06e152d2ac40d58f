import { basename, join, sep } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import type { FileCensus } from '../../platform/file-census.ts';
import { filesUnder, namesIn, realPath, statIfAny } from '../../platform/files.ts';
import { firstRecords } from '../../sources/first-records.ts';
import { jsonLines } from '../../sources/json-lines.ts';
import { type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import type { Candidate, FoundSession, ListedKey, Survey } from '../harness.ts';
import { NEWEST_SURVEYED, projectFolders } from '../shared/project-folders.ts';
import { desktopFolder, projectKey, projectsFolder, registryFolder } from './paths.ts';
import { readRegistry } from './running-sessions.ts';
import { isAgentFile, SIDE_CALLS_FILE } from './subagent-files.ts';

const EXTENSION = '.jsonl';
const WORKTREES = join(sep, '.claude', 'worktrees', sep);
const HEAD_BYTES = 1 << 16;

function sessionFile(path: string, modifiedAt = statIfAny(path)?.mtimeMs ?? 0): FoundSession {
  return { id: basename(path, EXTENSION), key: path, modifiedAt };
}

/** Other .jsonl files lie deeper down, such as a tool's saved output. */
const isSessionFile = (name: string) => /^[^.]+\.jsonl$/.test(name) && !isAgentFile(name);

const headOf = (path: string): Fields[] => firstRecords(jsonLines(path), HEAD_BYTES);

function opensWithClear(path: string): boolean {
  const rows = headOf(path);
  const opening = rows.find((row) => (row.type === 'user' && !row.isMeta) || row.subtype === 'local_command');
  const text = JSON.stringify(opening?.content ?? fieldsOf(opening?.message).content ?? '');
  return (
    text.includes('<command-name>/clear<') ||
    rows.some((row) => fieldsOf(row.attachment).hookName === 'SessionStart:clear')
  );
}

/** A session's folder never changes, and reading it costs a file's start. */
const startFolders = new Map<string, string>();

/** `a/b-c` and `a/b/c` share a folder of transcripts, as do any two non-ASCII names of one length. */
function isNamesake(path: string, folder: string): boolean {
  const cwd = startFolders.get(path) ?? textOf(headOf(path).find((row) => row.cwd)?.cwd).normalize();
  if (cwd) startFolders.set(path, cwd);
  return cwd !== folder.normalize() && projectKey(cwd) === projectKey(folder.normalize());
}

export const stores = (environment: Environment): string[] =>
  environment.dataFolder ? [projectsFolder(environment)] : [projectsFolder(environment), desktopFolder(environment)];

export function list(environment: Environment, onFault?: () => void): ListedKey[] {
  const [own = '', ...desktop] = stores(environment);
  const inside = (folder: string) => namesIn(folder).map((name) => join(folder, name));
  const apps = desktop
    .flatMap(inside)
    .flatMap(inside)
    .flatMap(inside)
    .filter((folder) => basename(folder).startsWith('local_'));
  return [own, ...apps.map((folder) => join(folder, '.claude', 'projects'))].flatMap((root) =>
    listUnder(root, onFault),
  );
}

function listUnder(root: string, onFault?: () => void): ListedKey[] {
  return filesUnder(root, (name) => name.endsWith(EXTENSION) || name === SIDE_CALLS_FILE, 5, onFault).flatMap(
    (key): ListedKey[] => {
      const names = key.slice(root.length + 1).split(sep);
      const name = names.at(-1) ?? '';
      if (isAgentFile(name) || name === SIDE_CALLS_FILE) return [{ key, kind: 'subagent' }];
      return names.length <= 2 && isSessionFile(name) ? [{ key, kind: 'session' }] : [];
    },
  );
}

export function findById(environment: Environment, idStart: string): FoundSession[] {
  const matching = list(environment).filter(({ key }) =>
    [idStart, `agent-${idStart}`].some((start) => basename(key).startsWith(start)),
  );
  const sessions = matching.filter(({ kind }) => kind === 'session');
  return (sessions.length ? sessions : matching).map(({ key }) => sessionFile(key));
}

/** A resumed session keeps its file, which may lie under the folder that it was first started in. */
function locate(root: string, folder: string, sessionId: string): string {
  const name = sessionId + EXTENSION;
  const expected = join(folder, name);
  if (statIfAny(expected)) return expected;
  return (
    namesIn(root)
      .map((project) => join(root, project, name))
      .find(statIfAny) ?? expected
  );
}

/** Where a session that is open in the working folder has its file. */
export function transcriptOf(environment: Environment, sessionId: string): string {
  const root = projectsFolder(environment);
  return /^[\w-]+$/.test(sessionId) ? locate(root, join(root, projectKey(environment.cwd)), sessionId) : '';
}

export function survey(environment: Environment, census: FileCensus): Survey {
  const root = projectsFolder(environment);
  const { all: projects, searched } = projectFolders(environment);
  const folderFor = (project: string) =>
    join(root, environment.variables.CLAUDE_CODE_PROJECT_DIR_NAME || projectKey(project));

  const candidates = new Map<string, Candidate>();
  const add = (file: FoundSession, distance: number, process: Candidate['process']) =>
    candidates.set(file.key, {
      ...file,
      harnessId: 'claude-code',
      distance,
      process,
      isContinuation: () => opensWithClear(file.key),
    });
  const names = namesIn(root);
  // The client's own worktrees count as the repository, and their transcripts outlast them.
  const places = [...searched].flatMap(([project, distance]) => {
    const start = projectKey(project + WORKTREES);
    const worktrees = names.filter((name) => name.startsWith(start)).map((name) => join(root, name));
    return [folderFor(project), ...worktrees].map((folder) => ({ folder, project, distance }));
  });
  for (const { folder, project, distance } of places) {
    const files = census
      .newestUnder(folder, isSessionFile, 0)
      .slice(0, NEWEST_SURVEYED)
      .map(({ path, modifiedAt }) => sessionFile(path, modifiedAt));
    // Only the newest can be chosen again, so older namesakes need not be opened.
    const newest = files.findIndex((file) => !isNamesake(file.key, project));
    for (const file of newest < 0 ? [] : files.slice(newest)) if (!candidates.has(file.key)) add(file, distance, null);
  }
  for (const { sessionId, cwd, process } of readRegistry(environment)) {
    if (process === 'ended') {
      const candidate = candidates.get(join(folderFor(cwd), sessionId + EXTENSION));
      if (candidate) candidate.process ??= process;
      continue;
    }
    const project = realPath(cwd);
    const distances = [project, project.split(WORKTREES)[0] ?? ''].map((folder) => projects.get(folder) ?? Infinity);
    add(sessionFile(locate(root, folderFor(project), sessionId)), Math.min(...distances), process);
  }
  return {
    candidates: [...candidates.values()],
    folders: [...new Set([...[...searched.keys()].map(folderFor), registryFolder(environment)])],
    alsoWatched: places.map(({ folder }) => folder),
  };
}
