import { join, resolve } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { namesIn, statIfAny } from '../../platform/files.ts';
import type { Source } from '../../sources/source.ts';
import { databaseSource, splitDatabaseKey } from './stores/database.ts';
import { exportSource, isStoredSession, storedSource } from './stores/files.ts';

/** The client uses these folders on every system. */
const xdgFolder = ({ home, variables }: Environment, name: string, ...usual: string[]) =>
  join(variables[name] || join(home, ...usual), 'opencode');

export const opencodeData = (environment: Environment): string =>
  environment.dataFolder ?? xdgFolder(environment, 'XDG_DATA_HOME', '.local', 'share');

export const opencodeConfigFolder = (environment: Environment): string =>
  xdgFolder(environment, 'XDG_CONFIG_HOME', '.config');

export const cataloguePath = (environment: Environment): string =>
  environment.variables.OPENCODE_MODELS_PATH || join(xdgFolder(environment, 'XDG_CACHE_HOME', '.cache'), 'models.json');

/** Each build channel has a database of its own. */
export function databasesOf(environment: Environment): string[] {
  const folder = opencodeData(environment);
  const chosen = !environment.dataFolder && environment.variables.OPENCODE_DB;
  const names = namesIn(folder).filter((name) => /^opencode(-[\w.-]+)?\.db$/.test(name));
  return [...new Set([...names, ...(chosen ? [chosen] : [])].map((name) => resolve(folder, name)))].filter(statIfAny);
}

export function opencodeSource(key: string): Source {
  const inDatabase = splitDatabaseKey(key);
  return inDatabase ? databaseSource(...inDatabase) : (isStoredSession(key) ? storedSource : exportSource)(key);
}
