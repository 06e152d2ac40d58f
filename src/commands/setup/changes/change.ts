import { join } from 'node:path';
import { configFolder } from '../../../harnesses/claude-code/paths.ts';
import type { Environment } from '../../../platform/environment.ts';
import type { Invocation } from '../../../reading/invocation.ts';
import type { Draft } from '../draft.ts';

/** One thing that `setup` can do. */
export interface SetupChange {
  id: string;
  isUsual: boolean;
  draft(draft: Draft, invocation: Invocation): void;
  /** Takes back what is plainly its own, though the record does not have it so. */
  undoUnrecorded?(draft: Draft, environment: Environment): void;
}

export const userSettingsPath = (environment: Environment): string => join(configFolder(environment), 'settings.json');
