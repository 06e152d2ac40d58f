import { basename, extname } from 'node:path';
import { OutOfReach } from '../collections/recall.ts';
import type { Harness, Scanner } from '../harnesses/harness.ts';
import { Failure, isBug, reasonOf } from '../platform/failure.ts';
import type { ReadOptions, ReadOutcome, RecordStream, Source } from '../sources/source.ts';
import type { Fields } from '../text/json-values.ts';
import { toLabel } from '../text/plain-text.ts';

/** A transcript shows what it is within this; reading on would only delay the refusal. */
const RECOGNITION_BYTES = 1 << 16;

/** What a session is called until a record gives its id. */
export const provisionalId = ({ key }: Source): string => toLabel(basename(key, extname(key)));

/** One pass over a source. From the first record that a harness recognises, each goes to that harness's scanner. */
export class Reading {
  readonly source: Source;
  readonly stream: RecordStream;
  harness: Harness | null = null;
  scanner: Scanner | null = null;

  readonly #harnesses: readonly Harness[];
  readonly #start: (harness: Harness) => Scanner;
  #otherRecords = 0;

  /** A reading that goes on from a bookmark has been recognised before, by the first of `harnesses`. */
  constructor(source: Source, harnesses: readonly Harness[], start: (harness: Harness) => Scanner, bookmark?: unknown) {
    [this.source, this.#harnesses, this.#start] = [source, harnesses, start];
    this.stream = source.open(bookmark);
    if (bookmark !== undefined) this.#begin(harnesses[0]);
  }

  get isCaughtUp(): boolean {
    return this.stream.progress >= 1;
  }

  /** It has whole records, or a start that no record has, and nothing that any harness writes. */
  get isForeign(): boolean {
    return (
      !this.harness && (this.#otherRecords + this.stream.damagedRecords > 0 || this.stream.remainder === 'foreign')
    );
  }

  read(options?: ReadOptions): ReadOutcome {
    return this.stream.read(this.#onRecord, options);
  }

  /** Reads far enough to know the harness, and fails with the reason if it is no transcript. It may be empty. */
  recognise(options?: ReadOptions): ReadOutcome {
    let outcome: ReadOutcome = 'unchanged';
    while (!this.harness && !this.isForeign && outcome !== 'replaced') {
      outcome = this.#readOrFail({ ...options, budget: RECOGNITION_BYTES });
      if (this.isCaughtUp) break;
    }
    if (this.isForeign) throw this.refusal();
    return outcome;
  }

  /** Returns false if the source was replaced, so that what has been read does not hold. */
  finish(options?: ReadOptions): boolean {
    return this.recognise(options) !== 'replaced' && this.#readOrFail(options) !== 'replaced';
  }

  refusal(): Failure {
    const { key } = this.source;
    const unsupported = this.#harnesses.map((harness) => harness.unsupported?.(key)).find(Boolean);
    if (unsupported) return new Failure(`cannot read ${key}: ${unsupported.reason}`);
    if (!this.isForeign)
      return new Failure(
        this.stream.remainder === 'none'
          ? `${key} is empty`
          : `${key} is not a whole transcript: it stops in its first record`,
      );
    const names = this.#harnesses
      .map((harness) => harness.name)
      .join(', ')
      .replace(/,(?=[^,]*$)/, ' or');
    return new Failure(`${key} is not a ${names} transcript`);
  }

  #readOrFail(options?: ReadOptions): ReadOutcome {
    try {
      return this.read(options);
    } catch (error) {
      if (isBug(error) || error instanceof OutOfReach) throw error;
      throw new Failure(`cannot read ${this.source.key}: ${reasonOf(error)}`);
    }
  }

  readonly #onRecord = (record: Fields, position: number): void => {
    if (!this.scanner) this.#begin(this.#harnesses.find((harness) => harness.recognises(record)));
    this.scanner?.read(record, position);
  };

  #begin(harness: Harness | undefined): void {
    if (harness) [this.harness, this.scanner] = [harness, this.#start(harness)];
    else this.#otherRecords++;
  }
}
