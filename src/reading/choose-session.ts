import { groupBy } from '../collections/group-by.ts';
import type { Candidate, ClientProcess, Harness, SessionRef, Survey } from '../harnesses/harness.ts';
import { hasConversation } from './conversation-test.ts';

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

/** A candidate that can be opened. */
export type Surveyed = Candidate & SessionRef;

export const candidatesIn = (harness: Harness, { candidates }: Survey): Surveyed[] =>
  candidates.map((candidate) => ({ ...candidate, harness }));

/** A client that has just started has no conversation yet, and is still the one to watch. */
const isWorthFollowing = (candidate: Surveyed) => processOf(candidate) !== null || hasConversation(candidate);

/** Within a harness: running before ended, the nearest folder, then the latest activity. Between them: the latest. */
function bestOf(candidates: readonly Surveyed[], isEligible: (candidate: Surveyed) => boolean): Surveyed | undefined {
  const bestFirst = candidates
    .filter(isHere)
    .sort((a, b) => rank(a) - rank(b) || a.distance - b.distance || activeAt(b) - activeAt(a));
  return groupBy(bestFirst, ({ harness }) => harness)
    .flatMap(([, own]) => own.find(isEligible) ?? [])
    .sort((a, b) => activeAt(b) - activeAt(a))[0];
}

/** The one to report on. A file with no conversation is chosen only if there is no other. */
export const bestWritten = (candidates: readonly Surveyed[]): Surveyed | undefined =>
  bestOf(candidates, hasConversation) ?? bestOf(candidates, ({ modifiedAt }) => modifiedAt > 0);

/** The session to follow now: the same one, unless it has a continuation or has ended. */
export function chooseSession(candidates: readonly Surveyed[], following: Following | null): Surveyed | undefined {
  if (!following) return bestOf(candidates, isWorthFollowing) ?? bestWritten(candidates);
  const sameProcess = candidates.find((candidate) => processOf(candidate)?.key === following.processKey);
  if (sameProcess) return sameProcess;
  const own = candidates.find((candidate) => candidate.key === following.key);
  if (processOf(own)) return own;

  const others = candidates.filter((candidate) => candidate !== own && isHere(candidate));
  const continuation = others.find(
    (other) =>
      other.harness === (own ?? other).harness &&
      !following.knownKeys.has(other.key) &&
      !processOf(other) &&
      other.isContinuation(),
  );
  if (continuation) return continuation;
  if (!own)
    return bestOf(
      others.filter((other) => processOf(other) || !following.knownKeys.has(other.key)),
      isWorthFollowing,
    );

  const hasEnded = following.processKey !== null || own.process === 'ended' || !hasConversation(own);
  const succeeds = (other: Candidate) => {
    const process = processOf(other);
    if (hasEnded) return process !== null || other.modifiedAt > own.modifiedAt;
    return (process !== null && process.startedAt >= own.modifiedAt) || other.modifiedAt > own.modifiedAt + QUIET_MS;
  };
  return bestOf(others.filter(succeeds), isWorthFollowing) ?? own;
}

/** The folder's other sessions that are running or, where no registry tells, were just written to. */
export function otherLiveSessions(
  candidates: readonly Surveyed[],
  key: string,
  left: ReadonlySet<string>,
  now: number,
): Surveyed[] {
  const withRegistry = new Set(
    candidates.filter((candidate) => candidate.process !== null).map((candidate) => candidate.harness),
  );
  const seemsLive = (candidate: Surveyed) =>
    !withRegistry.has(candidate.harness) &&
    !left.has(candidate.key) &&
    candidate.modifiedAt > now - QUIET_MS &&
    hasConversation(candidate);
  return candidates.filter(
    (candidate) => candidate.key !== key && isHere(candidate) && (processOf(candidate) || seemsLive(candidate)),
  );
}
