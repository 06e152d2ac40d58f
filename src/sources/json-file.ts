import { readSync } from 'node:fs';
import { decode, orElse, withFile } from '../platform/files.ts';
import { compressedLines, isCompressed } from './compressed-lines.ts';
import { jsonDocument } from './json-document.ts';
import { jsonLines } from './json-lines.ts';
import type { Source } from './source.ts';

function startOf(descriptor: number): string {
  const bytes = Buffer.alloc(16);
  return decode(bytes.subarray(0, readSync(descriptor, bytes))).trimStart();
}

/** A file of any kind. A document's first line is a lone brace; where too little is there yet, the name decides. */
export function jsonFile(path: string): Source {
  if (isCompressed(path)) return compressedLines(path);
  const start = orElse(() => withFile(path, startOf), '');
  const isDocument = /^\{?\s*$/.test(start) ? path.endsWith('.json') : /^\{\s*\n/.test(start);
  return (isDocument ? jsonDocument : jsonLines)(path);
}
