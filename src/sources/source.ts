import type { Fields } from '../text/json-values.ts';

/** `position` is all that it takes to read the record back. It rises, but for a header that is given again. */
export type RecordHandler = (record: Fields, position: number) => void;

/**
 * Takes the few fields that a scan needs from a bulky line, given with one character for each byte.
 * It gives null for any line that it does not recognise, which is then parsed.
 */
export type Abridger = (line: string) => Fields | null;

export interface Stamp {
  /** Differs when the records do. */
  token: string;
  /** In bytes, as a measure of the work to read it. */
  size: number;
  modifiedAt: number;
  createdAt: number;
}

/** After `replaced`, what was read no longer holds: start again with a new stream. */
export type ReadOutcome = 'unchanged' | 'appended' | 'replaced';

export interface ReadOptions {
  /** Stop after about this many bytes. */
  budget?: number;
  abridge?: Abridger;
}

/** A session's records, from where the last read stopped. It holds nothing open between reads. */
export interface RecordStream {
  read(onRecord: RecordHandler, options?: ReadOptions): ReadOutcome;
  /** The share of what was there at the last read that has been read. */
  readonly progress: number;
  readonly damagedRecords: number;
  /** What it has that is not a record yet: `partial` may become one, and `foreign` cannot. */
  readonly remainder: 'none' | 'partial' | 'foreign';
  /** Plain data, with no text, from which `open` goes on. */
  bookmark(): unknown;
}

/** Where one session's records are kept. Nothing else knows that. */
export interface Source {
  /** Names the session within its harness. For a file it is the path. */
  readonly key: string;
  /** The files and folders whose changes may bring new records. */
  readonly watched: readonly string[];
  /** Null if it is not there. */
  stamp(): Stamp | null;
  open(bookmark?: unknown): RecordStream;
  /** Null if there is no record there now. */
  recordAt(position: number): Fields | null;
}
