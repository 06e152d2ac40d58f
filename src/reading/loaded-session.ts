import type { AnalysisInputs } from '../analysis/context.ts';
import type { Harness, SessionPlace } from '../harnesses/harness.ts';
import type { Session } from '../session/session.ts';
import type { Source } from '../sources/source.ts';
import type { Invocation } from './invocation.ts';

/** A session with where it came from. */
export interface LoadedSession {
  session: Session;
  harness: Harness;
  source: Source;
  skippedLines: number;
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
