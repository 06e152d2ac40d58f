import { readSync } from 'node:fs';
import { orElse, withFile } from '../platform/files.ts';
import { writeCacheFile } from '../platform/own-cache.ts';

/**
 * A checksum of the rest of the head; the lengths of the numbers and the JSON; a checksum of the annex.
 * The head goes on with the numbers and the JSON. The annex follows, and most readers never need it.
 */
const HEADER_BYTES = 16;
const NO_BYTES = new Uint8Array();

const checksumOf = (bytes: Uint8Array): number => process.getBuiltinModule('node:zlib').crc32(bytes);

export interface Cached<Value> {
  value: Value;
  numbers: Float64Array;
  annex: Uint8Array;
}

const header = Buffer.alloc(HEADER_BYTES);

function readCache<Value>(descriptor: number, size: number, withAnnex: boolean): Cached<Value> | null {
  readSync(descriptor, header, 0, HEADER_BYTES, 0);
  const jsonStart = HEADER_BYTES + header.readUInt32LE(4);
  const headEnd = jsonStart + header.readUInt32LE(8);
  if (headEnd > size) return null;
  const file = Buffer.allocUnsafeSlow(withAnnex ? size : headEnd);
  readSync(descriptor, file, 0, file.length, 0);
  const annex = file.subarray(headEnd);
  if (file.readUInt32LE(0) !== checksumOf(file.subarray(4, headEnd))) return null;
  if (withAnnex && file.readUInt32LE(12) !== checksumOf(annex)) return null;
  const numbers = new Float64Array(file.buffer, HEADER_BYTES, (jsonStart - HEADER_BYTES) / 8);
  return { value: JSON.parse(file.toString('utf8', jsonStart, headEnd)) as Value, numbers, annex };
}

/** Null if there is none, or it is damaged. The checksums, and a format's number in the path, make the cast safe. */
export const loadCache = <Value>(path: string, withAnnex = false): Cached<Value> | null =>
  orElse(() => withFile(path, (descriptor, { size }) => readCache<Value>(descriptor, size, withAnnex)), null);

export function saveCache(path: string, { value, numbers, annex = NO_BYTES }: Partial<Cached<unknown>>): void {
  const json = Buffer.from(JSON.stringify(value));
  const packed = numbers ? new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength) : NO_BYTES;
  const file = Buffer.concat([Buffer.alloc(HEADER_BYTES), packed, json, annex]);
  file.writeUInt32LE(packed.length, 4);
  file.writeUInt32LE(json.length, 8);
  file.writeUInt32LE(checksumOf(annex), 12);
  file.writeUInt32LE(checksumOf(file.subarray(4, file.length - annex.length)), 0);
  writeCacheFile(path, file);
}
