import type { AnalysisInputs } from '../analysis/context.ts';
import type { Preferences } from '../analysis/preferences.ts';
import type { ClientProcess, Harness, SessionPlace } from '../harnesses/harness.ts';
import type { Environment } from '../platform/environment.ts';
import type { Session } from '../session/session.ts';
import type { Source } from '../sources/source.ts';

/** A session with where it came from. */
export interface LoadedSession {
  session: Session;
  harness: Harness;
  source: Source;
  skippedLines: number;
}

/** What every command works with. */
export interface Invocation {
  environment: Environment;
  harnesses: readonly Harness[];
  preferences: Preferences;
}

export const placeOf = ({ session, source }: LoadedSession): SessionPlace => ({
  id: session.id,
  key: source.key,
  cwd: session.cwd,
});

export function inputsFor(loaded: LoadedSession, { environment, preferences }: Invocation): AnalysisInputs {
  return { preferences, policy: loaded.harness.policies(environment)(placeOf(loaded)) };
}

/** Whether its start-up payload may hold instruction files that only the disk can name. */
export function hasUnrecordedMemory({ session }: LoadedSession, { policy }: AnalysisInputs): boolean {
  const totals = session.requests[0]?.context.totals;
  return policy.isOwn && totals !== undefined && totals.startup > 0 && totals.systemPrompt === 0;
}

/** By session id. */
export type RunningSessions = ReadonlyMap<string, Pick<ClientProcess, 'isBusy'>>;

export const runningSessions = ({ harnesses, environment }: Invocation): RunningSessions =>
  new Map(harnesses.flatMap((harness) => harness.running?.(environment) ?? []));
