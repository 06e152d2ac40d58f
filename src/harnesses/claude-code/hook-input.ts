import type { Environment } from '../../platform/environment.ts';
import { type Fields, textOf } from '../../text/json-values.ts';
import { environmentOf } from '../accounts.ts';
import type { StatusInput } from '../harness.ts';
import { transcriptOf } from './discovery.ts';
import { claudeCode } from './index.ts';
import { policies } from './policy.ts';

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
