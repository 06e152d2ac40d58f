import { readFileSync } from 'node:fs';
import { orElse, withFile } from '../io/files.ts';
import { writeCacheFile } from '../io/own-cache.ts';

/** A checksum, and the lengths of the numbers and the JSON. The numbers follow, then the JSON, then any other bytes. */
const HEADER_BYTES = 16;
const NO_BYTES = new Uint8Array();

const checksumOf = (bytes: Uint8Array): number => process.getBuiltinModule('node:zlib').crc32(bytes.subarray(4));

export interface Cached<Value> {
  value: Value;
  numbers: Float64Array;
  bytes: Uint8Array;
}

/** Null if there is none, or it is damaged. The checksum, and a format's number in the path, make the cast safe. */
export function loadCache<Value>(path: string): Cached<Value> | null {
  const file = orElse(() => withFile(path, (descriptor) => readFileSync(descriptor)), null);
  if (!file || file.length < HEADER_BYTES || file.readUInt32LE(0) !== checksumOf(file)) return null;
  const jsonStart = HEADER_BYTES + file.readUInt32LE(4);
  const jsonEnd = jsonStart + file.readUInt32LE(8);
  return {
    value: JSON.parse(file.toString('utf8', jsonStart, jsonEnd)) as Value,
    numbers: new Float64Array(file.buffer.slice(file.byteOffset + HEADER_BYTES, file.byteOffset + jsonStart)),
    bytes: file.subarray(jsonEnd),
  };
}

export function saveCache(path: string, { value, numbers, bytes = NO_BYTES }: Partial<Cached<unknown>>): void {
  const json = Buffer.from(JSON.stringify(value));
  const packed = numbers ? new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength) : NO_BYTES;
  const file = Buffer.concat([Buffer.alloc(HEADER_BYTES), packed, json, bytes]);
  file.writeUInt32LE(packed.length, 4);
  file.writeUInt32LE(json.length, 8);
  file.writeUInt32LE(checksumOf(file), 0);
  writeCacheFile(path, file);
}
