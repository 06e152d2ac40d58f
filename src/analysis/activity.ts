import type { TurnState } from '../session/events.ts';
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

/** By the client's own word, or else by the turns in the transcript. Those cannot show a wait for permission. */
export function activityOf(client: ClientStatus, turn: TurnState | null | undefined): Activity {
  const { state, since = null, waitingFor = '', isInDialog, startedAt } = client;
  if (state) return { state, since, waitingFor, isInDialog };
  if (!turn) return { state: 'open', since: null, waitingFor };
  // A turn that an earlier process left unfinished is not under way.
  const isWorking = turn.isUnderWay && turn.since >= startedAt - START_LAG_MS;
  return { state: isWorking ? 'working' : 'idle', since: turn.since, waitingFor };
}

export const isRunningState = (activity: Activity | null): activity is Activity =>
  activity !== null && activity.state !== 'ended';
