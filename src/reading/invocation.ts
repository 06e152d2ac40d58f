import type { Preferences } from '../analysis/preferences.ts';
import type { ClientProcess, Harness } from '../harnesses/harness.ts';
import type { Environment } from '../platform/environment.ts';

/** What every command works with. */
export interface Invocation {
  environment: Environment;
  harnesses: readonly Harness[];
  preferences: Preferences;
  /** The dollars from which the guard asks, as the user has set it. */
  guardOver?: number | false;
}

/** By harness id, and then by session id. A harness that does not say is left out. */
export type RunningSessions = ReadonlyMap<string, ReadonlyMap<string, ClientProcess>>;

export const runningSessions = ({ harnesses, environment }: Invocation): RunningSessions =>
  new Map(
    harnesses.flatMap((harness) => {
      const list = harness.running?.(environment);
      return list ? [[harness.id, new Map(list)]] : [];
    }),
  );

/** Whether a client is known to have this session open. */
export const isOpenInClient = (harness: Harness, environment: Environment, id: string | undefined): boolean =>
  harness.running?.(environment)?.some(([own]) => own === id) ?? false;
