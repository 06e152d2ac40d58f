import type { TurnState } from '../session/events.ts';
import type { Standing } from '../session/log-state.ts';

/** What a client says of a session that it has open. */
export interface ClientStatus {
  startedAt: number;
  /** Undefined where the harness does not say. `waiting` is for the user's answer or permission. */
  state?: 'working' | 'waiting' | 'idle';
  since?: number;
  waitingFor?: string;
  /** The user may have opened it, and be looking at it. */
  isInDialog?: boolean;
}

export interface Activity {
  /** `open`: it is running, and nothing says more. */
  state: NonNullable<ClientStatus['state']> | 'open' | 'ended';
  since: number | null;
  waitingFor: string;
  isInDialog?: boolean;
}

export const ENDED: Activity = { state: 'ended', since: null, waitingFor: '' };

/** A process may show itself a moment after it has begun its first turn. */
const START_LAG_MS = 2000;

/** By the client's own word, or else by the turns in the transcript. Few of those show a wait for permission. */
export function activityOf(client: ClientStatus, turn: TurnState | null | undefined): Activity {
  const { state, since = null, waitingFor = '', isInDialog, startedAt } = client;
  if (state) return { state, since, waitingFor, isInDialog };
  if (!turn) return { state: 'open', since: null, waitingFor };
  // A turn that an earlier process left unfinished is not under way.
  const isWorking = turn.isUnderWay && turn.since >= startedAt - START_LAG_MS;
  if (isWorking && turn.waitingFor) return { state: 'waiting', since: turn.since, waitingFor: turn.waitingFor };
  return { state: isWorking ? 'working' : 'idle', since: turn.since, waitingFor };
}

/** A turn that has been silent for longer was cut off. */
export const LONGEST_SILENCE_MS = 600_000;

/** Where a client keeps no list of its sessions, only a turn that is under way shows that it is running. */
export function unlistedActivity({ turn, latest, sendingSince }: Standing, now: number): Activity | null {
  const lastSign = Math.max(turn?.since ?? 0, latest?.answeredAt ?? 0, sendingSince ?? 0);
  return turn?.isUnderWay && now - lastSign < LONGEST_SILENCE_MS ? activityOf({ startedAt: 0 }, turn) : null;
}

export const isRunningState = (activity: Activity | null): activity is Activity =>
  activity !== null && activity.state !== 'ended';
