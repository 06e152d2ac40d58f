import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn, orElse, statIfAny } from './files.ts';

/**
 * Apart from `setup`, the only place where ctxtop writes. A reader sees the old file or the new one, never half of either, and a cache
 * that cannot be written (read-only, full) costs only time.
 */
export function writeCacheFile(path: string, content: string | Buffer): void {
  // Threads, and containers that share a home, can have the same process id.
  const draft = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, path);
  } catch {
    removeCacheFile(draft);
  }
}

export const removeCacheFile = (path: string): void =>
  orElse(() => rmSync(path, { force: true, recursive: true }), undefined);

export function removeOlderThan(folder: string, ageMs: number): void {
  for (const path of namesIn(folder).map((name) => join(folder, name)))
    if ((statIfAny(path)?.mtimeMs ?? Infinity) < Date.now() - ageMs) removeCacheFile(path);
}
