import { join } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { readFieldsIfAny, statIfAny } from '../../platform/files.ts';
import { fieldsOf } from '../../text/json-values.ts';
import { configFolder } from './paths.ts';
import { ClientSettings, settingsFiles } from './settings.ts';

const OTHER_GUARD = 'cache-tax';

/** The name of another tool that holds prompts for a cold cache, if one is installed. Two would ask twice. */
export function otherGuard(environment: Environment): string | null {
  const layers = settingsFiles(environment, environment.cwd).map(({ path }) => readFieldsIfAny(path) ?? {});
  const plugins = Object.entries(new ClientSettings(layers).merged('enabledPlugins'));
  const isInstalled =
    plugins.some(([id, isOn]) => isOn && id.startsWith(`${OTHER_GUARD}@`)) ||
    layers.some(({ hooks }) => JSON.stringify(fieldsOf(hooks).UserPromptSubmit ?? '').includes(OTHER_GUARD)) ||
    (statIfAny(join(configFolder(environment), 'skills', OTHER_GUARD)) &&
      !plugins.some(([id]) => id === `${OTHER_GUARD}@skills-dir`));
  return isInstalled ? OTHER_GUARD : null;
}
