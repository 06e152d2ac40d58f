import type { Activity } from '../analysis/activity.ts';
import type { ContextOverview } from '../analysis/context.ts';
import type { LimitReading } from '../session/limit-readings.ts';
import type { SessionRow } from './session-rows.ts';

/** A running session. */
export interface Card {
  row: SessionRow;
  activity: Activity;
  /** Null until it has been read, and before it has written anything. */
  context: ContextOverview | null;
}

/** One account's allowances. */
export interface Plan {
  /** The same in every process. */
  id: string;
  name: string;
  readings: readonly LimitReading[];
  /** The account's sessions that have cost most since a time, the most expensive first. */
  spendersSince(time: number): Spender[];
}

export interface Spender {
  project: string | null;
  title: string;
  usd: number;
}

export interface Board {
  cards: readonly Card[];
  /** The sessions that are not known to be running. */
  rows: readonly SessionRow[];
  plans: readonly Plan[];
  /** How to get the plan limits that are missing. */
  hints: readonly string[];
  unreadable: number;
  /** Sessions that have yet to be read. */
  unread: number;
}
