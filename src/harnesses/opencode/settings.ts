import { join, resolve } from 'node:path';
import { foldersToRoot } from '../../config/instruction-files.ts';
import type { ScopedFolder } from '../../config/listed-skills.ts';
import { mergeSettings } from '../../config/tuning.ts';
import type { Environment } from '../../platform/environment.ts';
import { type Fields, parseFields } from '../../text/json-values.ts';
import { isAtLeast } from '../shared/versions.ts';
import { opencodeConfigFolder } from './paths.ts';

export interface SettingsLayer {
  scope: string;
  path: string;
}

/** The folders that may have agents, skills and settings, the one that wins first. */
export function ownFolders(environment: Environment, cwd: string | null): ScopedFolder[] {
  const chosen = environment.variables.OPENCODE_CONFIG_DIR;
  return [
    ...(chosen ? [['user', chosen] as const] : []),
    ...(cwd ? foldersToRoot(cwd) : []).map((folder): ScopedFolder => ['project', join(folder, '.opencode')]),
    ['user', opencodeConfigFolder(environment)],
  ];
}

/** The one that wins first. */
export function settingsLayers(environment: Environment, cwd: string | null): SettingsLayer[] {
  const filesIn = ([scope, folder]: ScopedFolder) =>
    ['opencode.jsonc', 'opencode.json'].map((name) => ({ scope, path: join(folder, name) }));
  const [folders, chosen] = [ownFolders(environment, cwd), environment.variables.OPENCODE_CONFIG];
  return [
    ...folders.slice(0, -1).flatMap(filesIn),
    ...(cwd ? foldersToRoot(cwd) : []).flatMap((folder) => filesIn(['project', folder])),
    ...(chosen ? [{ scope: 'user', path: resolve(environment.cwd, chosen) }] : []),
    ...folders.slice(-1).flatMap(filesIn),
    { scope: 'user', path: join(opencodeConfigFolder(environment), 'config.json') },
  ];
}

/** They win over every file. */
export const inlineSettings = ({ variables }: Environment): Fields =>
  parseFields(variables.OPENCODE_CONFIG_CONTENT ?? '') ?? {};

export const mergedSettings = (layers: readonly Fields[], environment: Environment): Fields =>
  [inlineSettings(environment), ...layers].reduceRight(mergeSettings, {});

export const isVersion2 = (version: string | null): boolean => isAtLeast(version, '2');
