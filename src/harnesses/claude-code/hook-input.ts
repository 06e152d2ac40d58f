import { join } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { readFieldsIfAny, statIfAny } from '../../platform/files.ts';
import { type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { environmentOf } from '../accounts.ts';
import type { StatusInput } from '../harness.ts';
import { transcriptOf } from './discovery.ts';
import { claudeCode } from './index.ts';
import { configFolder } from './paths.ts';
import { policies } from './policy.ts';
import { ClientSettings, settingsFiles } from './settings.ts';

/** The session that a hook's event is about. A mod knows its id, but not its file. */
export function readHookInput(input: Fields, environment: Environment): StatusInput {
  const id = textOf(input.session_id);
  const key = textOf(input.transcript_path) || transcriptOf(environment, id);
  return {
    session: { harness: claudeCode, key },
    isUnsent: false,
    policyIn: (cwd) => policies(environmentOf(claudeCode, environment, key))({ id, key, cwd }),
    eventsAfter: () => [],
  };
}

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
