import { basename, join, resolve } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import type { FileCensus } from '../../platform/file-census.ts';
import { filesUnder, statIfAny } from '../../platform/files.ts';
import { jsonLines } from '../../sources/json-lines.ts';
import { textOf } from '../../text/json-values.ts';
import { expandHome } from '../../text/plain-text.ts';
import type { FoundSession, ListedKey, Survey } from '../harness.ts';
import { clientFile } from '../shared/catalogue-limits.ts';
import { filesById, MOST_SEARCHED, StartFolders } from '../shared/head-survey.ts';
import { projectFolders } from '../shared/project-folders.ts';
import { agentFolder, piSettings } from './settings.ts';

const isSessionFile = (name: string) => name.endsWith('.jsonl');

/** `TIME_ID.jsonl` */
const idInFileName = (path: string) => basename(path, '.jsonl').replace(/^[\dTZ-]+_/, '');

/** The usual folder has one for each project. One that the user has chosen has the files themselves. */
export function stores(environment: Environment): string[] {
  const { cwd, home, variables, dataFolder } = environment;
  const folder = agentFolder(environment);
  const chosen =
    (!dataFolder && variables.PI_CODING_AGENT_SESSION_DIR) ||
    textOf(piSettings(clientFile, folder, cwd).merged.sessionDir);
  return [...new Set([join(folder, 'sessions'), ...(chosen ? [resolve(cwd, expandHome(chosen, home))] : [])])];
}

const filesIn = (environment: Environment, onFault?: () => void) =>
  stores(environment).flatMap((store) => filesUnder(store, isSessionFile, 1, onFault));

export const list = (environment: Environment, onFault?: () => void): ListedKey[] =>
  filesIn(environment, onFault).map((key) => ({ key, kind: 'session' }));

export const findById = (environment: Environment, idStart: string): FoundSession[] =>
  filesById(filesIn(environment), idInFileName, idStart);

const startFolders = new StartFolders((path) => textOf(jsonLines(path).recordAt(0)?.cwd) || undefined);

export function survey(environment: Environment, census: FileCensus): Survey {
  const [usual = '', ...chosen] = stores(environment);
  const projects = statIfAny(usual) ? [...projectFolders(environment).searched.keys()] : [];
  const own = projects.map((path) => join(usual, `--${path.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`));
  const sessions = [...own, ...chosen]
    .flatMap((folder) => census.newestUnder(folder, isSessionFile, 0).slice(0, MOST_SEARCHED))
    .map(({ path, modifiedAt }) => ({ id: idInFileName(path), key: path, modifiedAt }))
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  const candidates = startFolders.candidatesAmong(sessions, 'pi', environment);
  return { candidates, folders: [...chosen, usual], alsoWatched: own };
}
