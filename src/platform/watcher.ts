import { basename, dirname, join } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { statIfAny } from './files.ts';

/** `watched` is the path that was asked for, and `changed` the same or a file in it. */
type Hint = (watched: string, changed: string) => void;

/**
 * A folder's own watch reports its files' changes, so a thousand sessions still cost one watch. chokidar gives the test
 * paths with forward slashes, on Windows too.
 */
export function ignoredTest(wanted: readonly string[]): (path: string) => boolean {
  const slashed = (path: string) => path.replace(/[\\/]+/g, '/');
  const kept = new Set([...wanted, ...wanted.map((path) => dirname(path))].map(slashed));
  return (path) => !kept.has(slashed(path));
}

/**
 * Says when one of a few files or folders may have changed. It is only a hint: callers also look on a timer,
 * which covers paths that do not exist yet and systems that are out of watchers.
 */
export class Watcher {
  readonly #onHint: Hint;
  #watcher: FSWatcher | null = null;
  #signature = '';

  constructor(onHint: Hint) {
    this.#onHint = onHint;
  }

  watch(paths: readonly string[]): void {
    // A path that was replaced needs a new watch, so the inode is part of what is compared.
    const present = paths.flatMap((path) => {
      const stats = statIfAny(path);
      return stats ? [[path, stats.ino] as const] : [];
    });
    const signature = present.join();
    if (signature === this.#signature) return;
    this.close();
    this.#signature = signature;
    const wanted = [...new Set(present.map(([path]) => path))];
    this.#watcher = watch(wanted, { depth: 0, ignoreInitial: true, ignored: ignoredTest(wanted) })
      .on('raw', (_event, name, details) => {
        const watched = (details as { watchedPath?: string }).watchedPath ?? '';
        this.#onHint(watched, name && name !== basename(watched) ? join(watched, name) : watched);
      })
      .on('error', () => {});
  }

  close(): void {
    void this.#watcher?.close();
    this.#watcher = null;
    this.#signature = '';
  }
}
