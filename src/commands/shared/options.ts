import type { ModelPreferences } from '../../analysis/preferences.ts';
import { HARNESSES } from '../../harnesses/registry.ts';
import { currentEnvironment, settingsPath } from '../../platform/environment.ts';
import { Failure } from '../../platform/failure.ts';
import type { Invocation } from '../../reading/invocation.ts';
import type { Look } from '../../render/primitives/theme.ts';
import { loadSettings, preferencesFrom, withFolders } from '../../settings/load.ts';
import type { SettingsFile } from '../../settings/schema.ts';
import { colorDepthOf } from './color-depth.ts';

export interface CommonOptions extends ModelPreferences {
  bell?: boolean;
  notify?: boolean;
  title?: boolean;
  mouse?: boolean;
  harness?: string;
  ascii?: boolean;
  json?: boolean;
}

export type Prepared = Invocation & { look: Look; file: SettingsFile };

const HARNESS_IDS = HARNESSES.map(({ id }) => id).join(', ');

/** Joins the flags, the settings file and the environment into what a command works with. */
export async function prepare(options: CommonOptions): Promise<Prepared> {
  const environment = currentEnvironment();
  const harnesses = HARNESSES.filter(
    ({ id }) => !options.harness || id === options.harness || id.startsWith(`${options.harness}-`),
  );
  if (!harnesses.length) throw new Failure(`--harness must be one of: ${HARNESS_IDS}`, 2);
  const file = await loadSettings(environment);
  const stranger = Object.keys(file.folders ?? {}).find((id) => !HARNESSES.some((harness) => harness.id === id));
  if (stranger) throw new Failure(`${settingsPath(environment)}: folders.${stranger} is not one of: ${HARNESS_IDS}`);
  const look = {
    colorDepth: colorDepthOf(environment.variables, process.stdout.isTTY === true),
    isAscii: options.ascii ?? file.ascii ?? false,
  };
  return {
    environment: withFolders(environment, file),
    harnesses,
    preferences: preferencesFrom(file, options),
    guardOver: file.guardOver,
    look,
    file,
  };
}
