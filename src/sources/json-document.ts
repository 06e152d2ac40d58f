import { readFileSync } from 'node:fs';
import { FileError } from '../platform/failure.ts';
import { decode, orElse, withFile } from '../platform/files.ts';
import { type Fields, parseFields } from '../text/json-values.ts';
import { changeToken, fileStamp } from './file-stamp.ts';
import type { ReadOutcome, RecordHandler, RecordStream, Source } from './source.ts';

const LIMIT_MEBIBYTES = 256;

function parseDocument(descriptor: number, size: number): Fields | null {
  if (size > LIMIT_MEBIBYTES << 20) throw new FileError(`it is larger than ${LIMIT_MEBIBYTES} MiB`);
  return parseFields(decode(readFileSync(descriptor)));
}

/** A client writes the whole document anew each time. Until it is whole again, the last one stands. */
class DocumentStream implements RecordStream {
  readonly progress = 1;
  readonly damagedRecords = 0;
  remainder: RecordStream['remainder'] = 'none';

  readonly #path: string;
  /** The state of the file when its record was given out, and when it was last looked at. */
  #given: string | null;
  #seen: string | null;
  /** Nobody is looking at the earlier document then, so it must not stand in for a broken one. */
  readonly #isResumed: boolean;

  constructor(path: string, given: string | null) {
    this.#path = path;
    this.#given = this.#seen = given;
    this.#isResumed = given !== null;
  }

  read(onRecord: RecordHandler): ReadOutcome {
    return withFile(this.#path, (descriptor, stats) => {
      const token = changeToken(stats);
      if (token === this.#seen) return 'unchanged';
      if (this.#isResumed) return 'replaced';
      const document = parseDocument(descriptor, stats.size);
      this.#seen = token;
      this.remainder = document || !stats.size ? 'none' : 'partial';
      if (!document) return 'unchanged';
      if (this.#given !== null) return 'replaced';
      this.#given = token;
      onRecord(document, 0);
      return 'appended';
    });
  }

  bookmark(): string | null {
    return this.#given;
  }
}

/** A file that is one JSON object, which is its one record. */
export const jsonDocument = (path: string): Source => ({
  key: path,
  watched: [path],
  stamp: () => fileStamp(path),
  open: (bookmark) => new DocumentStream(path, typeof bookmark === 'string' ? bookmark : null),
  recordAt: () => orElse(() => withFile(path, (descriptor, { size }) => parseDocument(descriptor, size)), null),
});
