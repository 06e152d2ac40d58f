import { FileError } from '../platform/failure.ts';
import { digestOf } from '../text/digest.ts';
import type { Fields } from '../text/json-values.ts';
import type { ReadOptions, ReadOutcome, RecordHandler, RecordStream, Source } from './source.ts';

/** A session's records at one moment, where they can change in place. */
export interface Snapshot {
  /** What comes before the records, and again after them each time that anything has changed. */
  header(isAtEnd: boolean): Fields;
  /** Differs when something has changed that bears on all the records. */
  basis: string;
  /** For each record, in order: differs when it has changed since it was finished. */
  versions: readonly string[];
  /** With its size in bytes. Null if it is damaged or has gone. */
  recordAt(index: number): [Fields, bytes: number] | null;
  /** Whether this record may still change, so that it is given out again and none after it is. */
  isUnfinished(record: Fields, index: number): boolean;
}

export interface RecordList extends Omit<Source, 'open'> {
  /** Fails if the session is not there. */
  snapshot(): Snapshot;
}

interface Bookmark {
  given: number;
  digest: number;
  damaged: number;
}

const digestUpTo = ({ basis, versions }: Snapshot, count: number) => digestOf([basis, ...versions.slice(0, count)]);

class ListStream implements RecordStream {
  readonly remainder = 'none';
  progress = 1;

  readonly #list: RecordList;
  #place: Bookmark | undefined;
  #token: string | undefined;
  /** Kept while a long one is read in slices. */
  #snapshot: Snapshot | undefined;
  /** Still set if a read failed halfway, when it is not known what the handler has had. */
  #isMidRead = false;

  constructor(list: RecordList, bookmark?: Bookmark) {
    [this.#list, this.#place] = [list, bookmark];
  }

  get damagedRecords(): number {
    return this.#place?.damaged ?? 0;
  }

  read(onRecord: RecordHandler, { budget = Infinity }: ReadOptions = {}): ReadOutcome {
    if (this.#isMidRead) return 'replaced';
    let snapshot = this.#snapshot;
    if (!snapshot) {
      const token = this.#list.stamp()?.token;
      if (token !== undefined && token === this.#token) return 'unchanged';
      snapshot = this.#list.snapshot();
      if (this.#place && this.#place.digest !== digestUpTo(snapshot, this.#place.given)) return 'replaced';
      if (!this.#place) onRecord(snapshot.header(false), 0);
      this.#token = token;
    }
    this.#isMidRead = true;
    const place = this.#place ?? { given: 0, digest: 0, damaged: 0 };
    const count = snapshot.versions.length;
    let [bytes, isWaiting] = [0, false];
    while (place.given < count && bytes < budget && !isWaiting) {
      const [record, size = 0] = snapshot.recordAt(place.given) ?? [];
      isWaiting = record !== undefined && snapshot.isUnfinished(record, place.given);
      if (record) onRecord(isWaiting ? { ...record, isUnfinished: true } : record, place.given + 1);
      else place.damaged++;
      place.given += Number(!isWaiting);
      bytes += size;
    }
    const isAtEnd = isWaiting || place.given >= count;
    if (isAtEnd) {
      place.digest = digestUpTo(snapshot, place.given);
      onRecord(snapshot.header(true), 0);
    }
    [this.#place, this.#snapshot, this.progress] = [
      place,
      isAtEnd ? undefined : snapshot,
      isAtEnd ? 1 : place.given / count,
    ];
    this.#isMidRead = false;
    return 'appended';
  }

  bookmark(): Bookmark | undefined {
    return this.#place && { ...this.#place };
  }
}

/** The header's position is 0, and a record's is its place in the list, from 1. */
export const listSource = (list: RecordList): Source => ({
  ...list,
  open: (bookmark) => new ListStream(list, bookmark as Bookmark | undefined),
});

export const goneError = (): Error => Object.assign(new FileError('it is not there'), { code: 'ENOENT' });
