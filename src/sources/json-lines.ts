import { readSync, type Stats } from 'node:fs';
import { decode, orElse, withFile } from '../platform/files.ts';
import { digestOf } from '../text/digest.ts';
import { type Fields, parseFields } from '../text/json-values.ts';
import { fileStamp } from './file-stamp.ts';
import { LINE_LIMIT_BYTES, LineSplitter, type SplitState } from './line-splitter.ts';
import type { ReadOptions, ReadOutcome, RecordHandler, RecordStream, Source } from './source.ts';

/** Small enough that a chunk, and the text made of it, stay in the processor's cache and the young heap. */
const CHUNK_BYTES = 100 << 10;
const SAMPLE_BYTES = 1024;
const spareChunks: Buffer[] = [];

/** As `withFile`, with a buffer to read into. A record's handler may itself read a file, so there can be several. */
function withChunk<T>(path: string, use: (descriptor: number, stats: Stats, chunk: Buffer) => T): T {
  const chunk = spareChunks.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
  try {
    return withFile(path, (descriptor, stats) => use(descriptor, stats, chunk));
  } finally {
    spareChunks.push(chunk);
  }
}

/** Reads into `chunk` if the stretch fits, so the bytes hold only until its next use. */
function readStretch(descriptor: number, chunk: Buffer, from: number, length: number): Buffer {
  const buffer = length > chunk.length ? Buffer.allocUnsafe(length) : chunk;
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, from));
}

/** A digest of the first and last bytes before `end`, which shows whether the file was rewritten in place. */
function sampleOf(descriptor: number, chunk: Buffer, end: number): number {
  const length = Math.min(SAMPLE_BYTES, end);
  return digestOf([0, end - length].map((from) => readStretch(descriptor, chunk, from, length).toString('latin1')));
}

interface Bookmark {
  split: SplitState;
  inode: number;
  size: number;
  modifiedAt: number;
  sample: number;
}

const splitEnd = ({ lineStart, takenBytes }: SplitState) => lineStart + takenBytes;

class LineStream implements RecordStream {
  readonly #path: string;
  readonly #splitter: LineSplitter;
  #seen: Omit<Bookmark, 'split'> | undefined;
  #offset: number;

  constructor(path: string, bookmark?: Bookmark) {
    this.#path = path;
    this.#splitter = new LineSplitter(bookmark?.split);
    this.#seen = bookmark;
    this.#offset = splitEnd(this.#splitter.state);
  }

  get progress(): number {
    return this.#seen?.size ? this.#offset / this.#seen.size : 1;
  }

  get damagedRecords(): number {
    return this.#splitter.state.damagedLines;
  }

  get remainder(): RecordStream['remainder'] {
    const start = this.#splitter.heldStart.trim();
    return !start ? 'none' : /^[{\ufffd]/.test(start) ? 'partial' : 'foreign';
  }

  read(onRecord: RecordHandler, { budget = Infinity, abridge }: ReadOptions = {}): ReadOutcome {
    return withChunk(this.#path, (descriptor, { size, ino: inode, mtimeMs: modifiedAt }, chunk) => {
      const [start, seen, splitter] = [this.#offset, this.#seen, this.#splitter];
      const sample = () => sampleOf(descriptor, chunk, splitEnd(splitter.state));
      if (seen && start) {
        // A write that adds nothing has changed what was there.
        if (inode !== seen.inode || size < seen.size || (size === seen.size && modifiedAt !== seen.modifiedAt))
          return 'replaced';
        if (size === start) return 'unchanged';
        if (sample() !== seen.sample) return 'replaced';
      }
      while (this.#offset < size && this.#offset - start < budget) {
        const bytes = readStretch(descriptor, chunk, this.#offset, Math.min(CHUNK_BYTES, budget, size - this.#offset));
        if (!bytes.length) return 'replaced';
        this.#offset += bytes.length;
        splitter.feed(bytes, onRecord, abridge);
      }
      if (this.#offset === size) splitter.flush(onRecord);
      this.#seen = { inode, size, modifiedAt, sample: sample() };
      return splitter.isMistaken ? 'replaced' : this.#offset > start ? 'appended' : 'unchanged';
    });
  }

  bookmark(): Bookmark | undefined {
    return this.#seen && { ...this.#seen, split: { ...this.#splitter.state } };
  }
}

function lineAt(descriptor: number, chunk: Buffer, offset: number): Fields | null {
  for (let length = 4096; length <= LINE_LIMIT_BYTES; length *= 4) {
    const bytes = readStretch(descriptor, chunk, offset, length);
    const end = bytes.indexOf('\n');
    if (end >= 0 || bytes.length < length) return parseFields(decode(end < 0 ? bytes : bytes.subarray(0, end)));
  }
  return null;
}

/** A file that grows by a line for each record. A record's position is its offset. */
export const jsonLines = (path: string): Source => ({
  key: path,
  watched: [path],
  stamp: () => fileStamp(path),
  open: (bookmark) => new LineStream(path, bookmark as Bookmark | undefined),
  recordAt: (offset) =>
    orElse(() => withChunk(path, (descriptor, _stats, chunk) => lineAt(descriptor, chunk, offset)), null),
});
