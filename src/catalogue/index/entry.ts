import type { OpeningSizes, Sizes } from '../../analysis/gauge.ts';
import type { ContentEvent } from '../../session/events.ts';
import type { LimitReading } from '../../session/limit-readings.ts';
import type { Identity, LogState, Standing } from '../../session/log-state.ts';
import type { LoggedRequest, WindowEvidence } from '../../session/request.ts';
import type { Calls } from './calls.ts';

/**
 * Raise it whenever an entry's shape changes, or a scanner or the estimator would give another entry for the same
 * records. `test/index.test.ts` fails until you do.
 */
export const INDEX_FORMAT = 2;

/** What the index knows of a session: evidence, and no conversation text. Settings and prices are applied on reading. */
export interface IndexEntry {
  key: string;
  /** The state of its source when it was read. */
  stamp: string;
  size: number;
  /** The keys of the other sources that it was read from. */
  buildsOn: string[];
  identity: Identity;
  isConversation: boolean;
  standing: Standing;
  startedAt: number;
  lastActive: number;
  calls: Calls;
  limitReadings: readonly LimitReading[];
  /** For each stretch that the calls were sent in. */
  windows: WindowEvidence[];
  /** These take items, so they are worked out only once something asks for them. */
  sizes: Sizes | null;
  opening: OpeningSizes | null;
}

/** What a scan needs to go on from where it stopped. */
export interface Checkpoint {
  bookmark: unknown;
  /** Undefined if it has to start again. */
  scanner: unknown;
  log: LogState;
  /** The request before those of the log, and how many numbers the rows of the requests up to it take. */
  before: LoggedRequest | undefined;
  closedNumbers: number;
  /** What has come since the request that measures the window. */
  pending: ContentEvent[];
}

export interface Scanned {
  entry: IndexEntry;
  checkpoint: Checkpoint;
  /** Nothing would show that the gap has been filled, so it is not stored. */
  hasGap?: boolean;
}
