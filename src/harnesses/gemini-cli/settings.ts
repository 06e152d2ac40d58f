import { join } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { realPath } from '../../platform/files.ts';
import { geminiFolder } from './discovery.ts';

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

/** The client's settings files, the one that wins first. */
export function settingsPaths(environment: Environment, cwd: string | null): { scope: string; path: string }[] {
  const user = realPath(geminiFolder(environment));
  const system = join(SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli', 'settings.json');
  const own = cwd && join(cwd, '.gemini') !== user ? [join(cwd, '.gemini', 'settings.json')] : [];
  return [
    { scope: 'managed', path: environment.variables.GEMINI_CLI_SYSTEM_SETTINGS_PATH || system },
    ...own.map((path) => ({ scope: 'project', path })),
    { scope: 'user', path: join(user, 'settings.json') },
  ];
}
