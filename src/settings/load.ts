import { resolve } from 'node:path';

import type { ModelPreferences, Preferences } from '../analysis/preferences.ts';
import { resolveModel } from '../models/resolve.ts';
import { type Environment, settingsPath } from '../platform/environment.ts';
import { Failure, isMissing, reasonOf } from '../platform/failure.ts';
import { readText } from '../platform/files.ts';
import type { SettingsFile } from './schema.ts';

export async function loadSettings(environment: Environment): Promise<SettingsFile> {
  const path = settingsPath(environment);
  let outcome: SettingsFile | string;
  try {
    const text = readText(path, 1);
    // Most runs have no settings file, and need neither parser nor schema.
    outcome = (await import('./schema.ts')).parseSettings(text);
  } catch (error) {
    outcome = isMissing(error) ? {} : reasonOf(error);
  }
  if (typeof outcome === 'string') throw new Failure(`${path}: ${outcome}`);
  return outcome;
}

/** A flag beats a model's own entry, which beats the file's top level. */
export function preferencesFrom(file: SettingsFile, flags: ModelPreferences): Preferences {
  const entries = Object.entries(file.models ?? {});
  const known = new Map<string | null, ModelPreferences>();
  const lookUp: Preferences = (modelId) => {
    const [, own] =
      entries.find(([id]) => id === modelId) ??
      entries.find(([id]) => resolveModel(id).id === resolveModel(modelId ?? '').id) ??
      [];
    return {
      window: flags.window ?? own?.window ?? file.window,
      dumbZone: flags.dumbZone ?? own?.dumbZone ?? file.dumbZone,
      fadingZone: flags.fadingZone ?? own?.fadingZone ?? file.fadingZone,
      prices: flags.prices ?? own?.prices,
    };
  };
  return (modelId) => known.get(modelId) ?? (known.set(modelId, lookUp(modelId)).get(modelId) as ModelPreferences);
}

/** With the further data folders that the settings name. */
export function withFolders(environment: Environment, { folders = {} }: SettingsFile): Environment {
  const whole = (path: string) => resolve(path.replace(/^~/, () => environment.home));
  return {
    ...environment,
    folders: Object.fromEntries(Object.entries(folders).map(([id, paths]) => [id, paths.map(whole)])),
  };
}
