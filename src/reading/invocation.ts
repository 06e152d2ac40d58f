import type { Preferences } from '../analysis/preferences.ts';
import type { ClientProcess, Harness } from '../harnesses/harness.ts';
import type { Environment } from '../platform/environment.ts';
/** What every command works with. */
export interface Invocation {
  environment: Environment;
  harnesses: readonly Harness[];
  preferences: Preferences;
}

/** By session id. */
export type RunningSessions = ReadonlyMap<string, Pick<ClientProcess, 'isBusy'>>;

export const runningSessions = ({ harnesses, environment }: Invocation): RunningSessions =>
  new Map(harnesses.flatMap((harness) => harness.running?.(environment) ?? []));
