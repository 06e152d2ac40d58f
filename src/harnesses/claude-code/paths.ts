import { join, resolve } from 'node:path';
import type { Environment } from '../../platform/environment.ts';

export function configFolder({ home, cwd, variables, dataFolder }: Environment): string {
  if (dataFolder) return dataFolder;
  return variables.CLAUDE_CONFIG_DIR ? resolve(cwd, variables.CLAUDE_CONFIG_DIR) : join(home, '.claude');
}

export const projectsFolder = (environment: Environment): string => join(configFolder(environment), 'projects');
export const registryFolder = (environment: Environment): string => join(configFolder(environment), 'sessions');

/** The desktop app gives each of its own sessions a whole data folder, three levels below this. */
export function desktopFolder({ home, variables }: Environment): string {
  const bases: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(home, 'Library', 'Application Support'),
    win32: variables.APPDATA || join(home, 'AppData', 'Roaming'),
  };
  const base = bases[process.platform] ?? (variables.XDG_CONFIG_HOME || join(home, '.config'));
  return join(base, 'Claude', 'local-agent-mode-sessions');
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};
export const managedFolder = (): string => MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';

const NAME_LIMIT = 200;

/** The client's name for a project's folder of transcripts. Different paths can share one. */
export function projectKey(folder: string): string {
  const name = folder.replace(/[^A-Za-z0-9]/g, '-');
  if (name.length <= NAME_LIMIT) return name;
  let hash = 0;
  for (let index = 0; index < folder.length; index++) hash = (Math.imul(hash, 31) + folder.charCodeAt(index)) | 0;
  return `${name.slice(0, NAME_LIMIT)}-${Math.abs(hash).toString(36)}`;
}
