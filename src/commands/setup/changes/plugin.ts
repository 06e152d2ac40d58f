import { join } from 'node:path';
import { version } from '../../../../package.json';
import { otherGuard } from '../../../harnesses/claude-code/other-guard.ts';
import { configFolder } from '../../../harnesses/claude-code/paths.ts';
import { userSettingsPath } from '../../../harnesses/claude-code/settings.ts';
import { Failure } from '../../../platform/failure.ts';
import { readText } from '../../../platform/files.ts';
import { builtPath } from '../../../text/libraries.ts';
import { ownCommand, ownShellCommand } from '../own-command.ts';
import type { SetupChange } from './change.ts';

const TIMEOUT_SECONDS = 5;

const asFile = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

/** It has no skill, command or agent, so it adds nothing to a request. */
function pluginFiles(): Record<string, string> {
  // If ctxtop is gone or fails, the client must not hear of it.
  const command = `${ownShellCommand('hook')} 2>/dev/null || true`;
  const hook = [{ hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }] }];
  const description = 'Asks before a costly prompt to a cold cache, and guides compactions';
  return {
    'hooks/guard.js': `const CTXTOP = ${JSON.stringify(ownCommand())};\n\n${readText(builtPath('#guard'))}`,
    'hooks/hooks.json': asFile({ modules: ['./guard.js'], hooks: { PreCompact: hook, Stop: hook } }),
    '.claude-plugin/plugin.json': asFile({ name: 'ctxtop', version, description, author: { name: 'ctxtop' } }),
  };
}

export const pluginChange: SetupChange = {
  id: 'plugin',
  isUsual: true,
  draft(draft, { environment }) {
    if (draft.fieldsOf(userSettingsPath(environment)).disableAllHooks === true)
      draft.notes.push('disableAllHooks is set, so the plugin does nothing until you remove that.');
    for (const [name, text] of Object.entries(pluginFiles())) {
      const place = { file: join(configFolder(environment), 'skills', 'ctxtop', name), keys: [] };
      if (![null, text].includes(draft.read(place)) && !draft.ownStep(place))
        throw new Failure(`${place.file} is not as setup wrote it; move it away first. Nothing was changed`);
      draft.set(this.id, place, text);
    }
    const other = otherGuard(environment);
    if (other)
      draft.notes.push(`${other} already guards cold prompts, so ctxtop's guard stays silent while it is installed.`);
  },
};
