import { homedir } from 'node:os';
import { isAbsolute, join, parse } from 'node:path';
import { orElse } from './files.ts';

/** Where ctxtop runs. Passed in, so that nothing below the command line reads the process's own state. */
export interface Environment {
  home: string;
  cwd: string;
  variables: Readonly<Record<string, string | undefined>>;
  /** The data folders of further accounts, by harness. */
  folders?: Readonly<Record<string, readonly string[]>>;
  /** Set while a harness looks at one of those, in place of its usual folder. */
  dataFolder?: string;
}

/** If the folder has been deleted, the process moves to one that exists: Node cannot start a thread without. */
function workingFolder(home: string): string {
  const cwd = orElse(() => process.cwd(), null);
  if (cwd === null) process.chdir(parse(home).root);
  return cwd ?? (process.env.PWD || home);
}

export function currentEnvironment(): Environment {
  const home = homedir();
  return { home, cwd: workingFolder(home), variables: process.env };
}

/** The XDG specification says to ignore a relative path. */
function ownFolder(base: string | undefined, fallback: string): string {
  return join(base && isAbsolute(base) ? base : fallback, 'ctxtop');
}

export const settingsPath = ({ home, variables }: Environment): string =>
  join(ownFolder(variables.XDG_CONFIG_HOME, join(home, '.config')), 'config.json');

export const cacheFolder = ({ home, variables }: Environment): string =>
  ownFolder(variables.XDG_CACHE_HOME, join(home, '.cache'));

export const stateFolder = ({ home, variables }: Environment): string =>
  ownFolder(variables.XDG_STATE_HOME, join(home, '.local', 'state'));
