import { readFileSync, readSync } from 'node:fs';
import { FileError } from '../platform/failure.ts';
import { decode, orElse, withFile } from '../platform/files.ts';
import { parseFields } from '../text/json-values.ts';
import { changeToken, fileStamp } from './file-stamp.ts';
import { LineSplitter } from './line-splitter.ts';
import type { ReadOptions, ReadOutcome, RecordHandler, RecordStream, Source } from './source.ts';

const LIMIT_MEBIBYTES = 512;
/** More than a block of the format, so that it yields the first record without the rest. */
const OPENING_BYTES = 160 << 10;
const SLICE_BYTES = 100 << 10;
const ALLOWS_MORE_INPUT = 1;

type Decompress = (bytes: Buffer, options: { maxOutputLength: number; finishFlush?: number }) => Buffer;
const decompressor = () =>
  (process.getBuiltinModule('node:zlib') as { zstdDecompressSync?: Decompress }).zstdDecompressSync;

export const isCompressed = (path: string): boolean => path.endsWith('.zst');
export const canDecompress = (): boolean => decompressor() !== undefined;
export const NEEDS_NEWER_NODE = 'it is compressed; use Node 22.15 or later, or unpack a copy with zstd -d';

function unpack(bytes: Buffer, finishFlush?: number): Buffer {
  const decompress = decompressor();
  if (!decompress) throw new FileError(NEEDS_NEWER_NODE);
  try {
    return decompress(bytes, { maxOutputLength: LIMIT_MEBIBYTES << 20, finishFlush });
  } catch (error) {
    throw new FileError(
      error instanceof RangeError ? `it unpacks to more than ${LIMIT_MEBIBYTES} MiB` : 'it is not valid zstd',
    );
  }
}

/** A file's records are read back one by one, so the last one unpacked is kept for as long as memory allows. */
let last: { token: string; bytes: WeakRef<Buffer> } | undefined;

function contentOf(path: string): { token: string; bytes: Buffer } {
  return withFile(path, (descriptor, stats) => {
    const token = changeToken(stats);
    const bytes = (last?.token === token && last.bytes.deref()) || unpack(readFileSync(descriptor));
    last = { token, bytes: new WeakRef(bytes) };
    return { token, bytes };
  });
}

function openingOf(descriptor: number): Buffer {
  const bytes = Buffer.allocUnsafe(OPENING_BYTES);
  return unpack(bytes.subarray(0, readSync(descriptor, bytes)), ALLOWS_MORE_INPUT);
}

/** Such a file does not grow: any change to it replaces it. */
class CompressedStream implements RecordStream {
  progress = 1;
  readonly remainder = 'none';
  readonly #path: string;
  readonly #splitter = new LineSplitter();
  #token: string | undefined;
  #offset = 0;

  constructor(path: string, token?: string) {
    [this.#path, this.#token] = [path, token];
  }

  get damagedRecords(): number {
    return this.#splitter.state.damagedLines;
  }

  read(onRecord: RecordHandler, { budget = Infinity, abridge }: ReadOptions = {}): ReadOutcome {
    if (this.#token && this.#token !== withFile(this.#path, (_descriptor, stats) => changeToken(stats)))
      return 'replaced';
    if (this.#token && this.progress === 1) return 'unchanged';
    const { token, bytes } = contentOf(this.#path);
    for (const end = Math.min(bytes.length, this.#offset + budget); this.#offset < end; this.#offset += SLICE_BYTES)
      this.#splitter.feed(bytes.subarray(this.#offset, this.#offset + SLICE_BYTES), onRecord, abridge);
    [this.#token, this.progress] = [token, this.#offset < bytes.length ? this.#offset / bytes.length : 1];
    if (this.progress === 1) this.#splitter.flush(onRecord);
    return 'appended';
  }

  bookmark(): string | undefined {
    return this.#token;
  }
}

function lineIn(bytes: Buffer, offset: number) {
  const end = bytes.indexOf('\n', offset);
  return parseFields(decode(bytes.subarray(offset, end < 0 ? undefined : end)));
}

/** JSON Lines under zstd. A record's position is its offset once unpacked. */
export const compressedLines = (path: string): Source => ({
  key: path,
  watched: [path],
  stamp: () => fileStamp(path),
  open: (bookmark) => new CompressedStream(path, bookmark as string | undefined),
  recordAt: (offset) =>
    orElse(() => (!offset && lineIn(withFile(path, openingOf), 0)) || lineIn(contentOf(path).bytes, offset), null),
});
