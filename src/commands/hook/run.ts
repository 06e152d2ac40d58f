import { fstatSync, readFileSync, writeSync } from 'node:fs';
import { currentEnvironment } from '../../platform/environment.ts';
import { decode } from '../../platform/files.ts';
import { loadSettings, withFolders } from '../../settings/load.ts';
import { parseFields } from '../../text/json-values.ts';
import { ANSWERS } from './answers.ts';

/** Whatever goes wrong, it says nothing and exits 0: output can enter the context, and exit 2 blocks the client. */
export async function hook(): Promise<void> {
  try {
    const event = fstatSync(0).isCharacterDevice() ? null : parseFields(decode(readFileSync(0)));
    const answer = ANSWERS.get(event?.hook_event_name);
    if (!event || !answer) return;
    const environment = currentEnvironment();
    const file = await loadSettings(environment);
    const text = answer({ event, environment: withFolders(environment, file), file });
    if (text) writeSync(1, `${text}\n`);
  } catch (error) {
    if (process.env.CTXTOP_DEBUG) console.error(error);
  }
}
