import { uptime } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { FileCensus } from '../../platform/file-census.ts';
import { filesUnder, statIfAny } from '../../platform/files.ts';
import { isRunning } from '../../platform/processes.ts';
import { jsonLines } from '../../sources/json-lines.ts';
import { fieldsOf, textOf } from '../../text/json-values.ts';
import type { ClientProcess, FoundSession, ListedKey, Survey } from '../harness.ts';
import { filesById, MOST_SEARCHED, StartFolders } from '../shared/head-survey.ts';

const EVENTS_FILE = 'events.jsonl';

export const copilotHome = ({ home, cwd, variables, dataFolder }: Environment): string =>
  dataFolder ?? resolve(cwd, variables.COPILOT_HOME || join(home, '.copilot'));

export const sessionsFolder = (environment: Environment): string => join(copilotHome(environment), 'session-state');

/** `ID/events.jsonl`, or from the earliest clients `ID.jsonl`. */
const isEventsFile = (name: string) => name === EVENTS_FILE || /^[\da-f-]{36}\.jsonl$/.test(name);
const sessionIdOf = (path: string) => basename(basename(path) === EVENTS_FILE ? dirname(path) : path, '.jsonl');

const filesIn = (environment: Environment, onFault?: () => void) =>
  filesUnder(sessionsFolder(environment), isEventsFile, 1, onFault);

export const list = (environment: Environment, onFault?: () => void): ListedKey[] =>
  filesIn(environment, onFault).map((key) => ({ key, kind: 'session' }));

export const findById = (environment: Environment, idStart: string): FoundSession[] =>
  filesById(filesIn(environment), sessionIdOf, idStart);

const LOCK_NAME = /^inuse\.(\d+)\.lock$/;
const locks = new FileCensus();

/** A process leaves a file with its id in each session that it has open. One from before the last boot is stale. */
export function running(environment: Environment): [string, ClientProcess][] | null {
  const folder = sessionsFolder(environment);
  if (!statIfAny(folder)) return null;
  const bootedAt = Date.now() - uptime() * 1000;
  return locks
    .newestUnder(folder, (name) => LOCK_NAME.test(name), 1)
    .flatMap(({ path, modifiedAt }): [string, ClientProcess][] => {
      const [id, pid = ''] = [basename(dirname(path)), LOCK_NAME.exec(basename(path))?.[1]];
      const isOpen = modifiedAt >= bootedAt && isRunning(Number(pid), '');
      return isOpen ? [[id, { key: `copilot ${pid}`, startedAt: modifiedAt, isBackground: false }]] : [];
    });
}

const startFolders = new StartFolders(
  (path) => textOf(fieldsOf(fieldsOf(jsonLines(path).recordAt(0)?.data).context).cwd) || undefined,
);

export function survey(environment: Environment, census: FileCensus): Survey {
  const [folder, processes] = [sessionsFolder(environment), new Map(running(environment))];
  const sessions = census
    .newestUnder(folder, isEventsFile, 1)
    .map(({ path, modifiedAt }) => ({ id: sessionIdOf(path), key: path, modifiedAt }))
    .filter(({ id }, age) => age < MOST_SEARCHED || processes.has(id));
  return {
    candidates: startFolders.candidatesAmong(sessions, 'copilot', environment, processes),
    folders: [folder],
    alsoWatched: [...processes.keys()].map((id) => join(folder, id)),
  };
}
