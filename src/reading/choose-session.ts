import type { Candidate, ClientProcess } from '../harnesses/harness.ts';

/** What the live view remembers of the session that it follows. */
export interface Following {
  key: string;
  /** The process that was last seen running it. */
  processKey: string | null;
  /** The transcripts that existed when it was last looked at. */
  knownKeys: ReadonlySet<string>;
}

/** Where no registry says so, a session counts as ended once another has been written to this much later. */
const QUIET_MS = 10 * 60_000;

export const processOf = (candidate: Candidate | undefined): ClientProcess | null =>
  typeof candidate?.process === 'object' ? candidate.process : null;

const isHere = (candidate: Candidate) => Number.isFinite(candidate.distance);
const activeAt = (candidate: Candidate) => Math.max(candidate.modifiedAt, processOf(candidate)?.startedAt ?? 0);

function rank(candidate: Candidate): number {
  const process = processOf(candidate);
  return !process ? 2 : process.isBackground ? 1 : 0;
}

/** Within a harness: running before ended, the nearest folder, then the latest activity. Between them: the latest. */
export function bestCandidate<T extends Candidate>(candidates: readonly T[]): T | undefined {
  const worstFirst = candidates
    .filter(isHere)
    .sort((a, b) => rank(b) - rank(a) || b.distance - a.distance || activeAt(a) - activeAt(b));
  return [...new Map(worstFirst.map((candidate) => [candidate.harnessId, candidate])).values()].sort(
    (a, b) => activeAt(b) - activeAt(a),
  )[0];
}

/** The session to follow now: the same one, unless it has a continuation or has ended. */
export function chooseSession<T extends Candidate>(
  candidates: readonly T[],
  following: Following | null,
): T | undefined {
  if (!following) return bestCandidate(candidates);
  const sameProcess = candidates.find((candidate) => processOf(candidate)?.key === following.processKey);
  if (sameProcess) return sameProcess;
  const own = candidates.find((candidate) => candidate.key === following.key);
  if (processOf(own)) return own;

  const others = candidates.filter((candidate) => candidate !== own && isHere(candidate));
  const continuation = others.find(
    (other) =>
      other.harnessId === (own ?? other).harnessId &&
      !following.knownKeys.has(other.key) &&
      !processOf(other) &&
      other.isContinuation(),
  );
  if (continuation) return continuation;
  if (!own) return bestCandidate(others.filter((other) => processOf(other) || !following.knownKeys.has(other.key)));

  const hasEnded = following.processKey !== null || own.process === 'ended';
  const succeeds = (other: Candidate) => {
    const process = processOf(other);
    if (hasEnded) return process !== null || other.modifiedAt > own.modifiedAt;
    return (process !== null && process.startedAt >= own.modifiedAt) || other.modifiedAt > own.modifiedAt + QUIET_MS;
  };
  return bestCandidate(others.filter(succeeds)) ?? own;
}

/** The folder's other sessions that are running or, where no registry tells, were just written to. */
export function otherLiveSessions<T extends Candidate>(
  candidates: readonly T[],
  key: string,
  left: ReadonlySet<string>,
  now: number,
): T[] {
  const withRegistry = new Set(
    candidates.filter((candidate) => candidate.process !== null).map((candidate) => candidate.harnessId),
  );
  const seemsLive = (candidate: Candidate) =>
    !withRegistry.has(candidate.harnessId) && !left.has(candidate.key) && candidate.modifiedAt > now - QUIET_MS;
  return candidates.filter(
    (candidate) => candidate.key !== key && isHere(candidate) && (processOf(candidate) || seemsLive(candidate)),
  );
}
