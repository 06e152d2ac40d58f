import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** Where ctxtop runs. Passed in, so that nothing below the command line reads the process's own state. */
export interface Environment {
  home: string;
  cwd: string;
  variables: Readonly<Record<string, string | undefined>>;
}

export const currentEnvironment = (): Environment => ({ home: homedir(), cwd: process.cwd(), variables: process.env });

/** The XDG specification says to ignore a relative path. */
function ownFolder(base: string | undefined, fallback: string): string {
  return join(base && isAbsolute(base) ? base : fallback, 'ctxtop');
}

export const settingsPath = ({ home, variables }: Environment): string =>
  join(ownFolder(variables.XDG_CONFIG_HOME, join(home, '.config')), 'config.json');

export const cacheFolder = ({ home, variables }: Environment): string =>
  ownFolder(variables.XDG_CACHE_HOME, join(home, '.cache'));
