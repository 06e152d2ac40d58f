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
const KEPT_MS = 5000;
const ALLOWS_MORE_INPUT = 1;

interface Unpacked {
  buffer: Buffer;
  engine: { bytesWritten: number };
}
type Decompress = (bytes: Buffer, options: { maxOutputLength: number; info: true; finishFlush?: number }) => Unpacked;
const decompressor = () =>
  (process.getBuiltinModule('node:zlib') as { zstdDecompressSync?: Decompress }).zstdDecompressSync;

export const isCompressed = (path: string): boolean => path.endsWith('.zst');
export const canDecompress = (): boolean => decompressor() !== undefined;
export const NEEDS_NEWER_NODE = 'it needs Node 22.15, or unpack a copy with zstd -d';

/** Node stops at the end of a frame, and a file may have several. */
function unpack(bytes: Buffer, finishFlush?: number): Buffer {
  const decompress = decompressor();
  if (!decompress) throw new FileError(NEEDS_NEWER_NODE);
  const frames: Buffer[] = [];
  try {
    for (let [start, room] = [0, LIMIT_MEBIBYTES << 20]; start < bytes.length; ) {
      const { buffer, engine } = decompress(bytes.subarray(start), { maxOutputLength: room, info: true, finishFlush });
      frames.push(buffer);
      [start, room] = [start + (engine.bytesWritten || bytes.length), room - buffer.length];
    }
  } catch (error) {
    throw new FileError(
      error instanceof RangeError ? `it unpacks to more than ${LIMIT_MEBIBYTES} MiB` : 'it is not valid zstd',
    );
  }
  return frames.length === 1 ? (frames[0] as Buffer) : Buffer.concat(frames);
}

/** A file's records are read back one by one, so the last one unpacked is kept for a moment. */
let last: { token: string; bytes: Buffer; timer: NodeJS.Timeout } | undefined;

const isKept = (path: string) => last !== undefined && last.token === fileStamp(path)?.token;

function forget(): void {
  clearTimeout(last?.timer);
  last = undefined;
}

function contentOf(path: string): { token: string; bytes: Buffer } {
  return withFile(path, (descriptor, stats) => {
    const token = changeToken(stats);
    if (last?.token === token) return last;
    forget();
    const bytes = unpack(readFileSync(descriptor));
    // Node gives what it has of a file that was cut short, with no error.
    if (!/[\n}]$/.test(decode(bytes.subarray(-1)))) throw new FileError('it is cut short');
    last = { token, bytes, timer: setTimeout(forget, KEPT_MS).unref() };
    return last;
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
    orElse(
      () =>
        (offset < OPENING_BYTES && !isKept(path) && lineIn(withFile(path, openingOf), offset)) ||
        lineIn(contentOf(path).bytes, offset),
      null,
    ),
});
