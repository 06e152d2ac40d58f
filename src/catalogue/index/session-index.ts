import type { SessionRef } from '../../harnesses/harness.ts';
import { cacheFolder, type Environment } from '../../platform/environment.ts';
import type { Listed, Listing } from '../listing.ts';
import type { IndexEntry } from './entry.ts';
import { IndexFolder } from './index-folder.ts';
import { isCurrent, type Need, refreshIfReadable } from './refresh.ts';
import { runScans } from './scan-pool.ts';

export interface UpdateOptions {
  /** Hears what share of the work is done, and how many sessions are left. */
  onProgress?(share: number, left: number): void;
  signal?: AbortSignal;
}

/** The entries of many sessions, brought up to date together. */
export class SessionIndex {
  readonly #folder: IndexFolder;
  readonly #entries = new Map<string, IndexEntry>();
  /** The state in which a session could not be read. */
  readonly #faults = new Map<string, string>();

  constructor(environment: Environment) {
    this.#folder = new IndexFolder(cacheFolder(environment));
  }

  /** As of the last update. */
  get({ key }: SessionRef): IndexEntry | undefined {
    return this.#entries.get(key);
  }

  isUnreadable({ key }: Listed): boolean {
    return this.#faults.has(key);
  }

  async update(sessions: readonly Listed[], need: Need, { onProgress, signal }: UpdateOptions = {}): Promise<void> {
    const stale = sessions.flatMap((session) => {
      if (this.#faults.get(session.key) === session.stamp.token) return [];
      const entry = this.get(session) ?? this.#folder.loadEntry(session);
      if (!entry || !isCurrent(entry, session, session.stamp, need))
        return { session, bytes: Math.abs(session.stamp.size - (entry?.size ?? 0)) + 1 };
      this.#take(session, entry);
      return [];
    });
    if (!stale.length) return;
    const bytes = stale.reduce((sum, job) => sum + job.bytes, 0);
    let [done, left] = [0, stale.length];
    await runScans<IndexEntry>(
      {
        cacheFolder: this.#folder.cacheFolder,
        need,
        sessions: stale.map(({ session }) => [session.harness.id, session.key]),
      },
      bytes,
      ([job, entry]) => {
        const { session, bytes: own } = stale[job] as (typeof stale)[number];
        this.#take(session, entry);
        done += own;
        onProgress?.(done / bytes, --left);
      },
      signal,
    );
  }

  /** One session's entry, brought up to date on this thread. Undefined if it cannot be read. */
  refreshNow(session: SessionRef): IndexEntry | undefined {
    const stamp = session.harness.sourceOf(session.key).stamp();
    if (!stamp || this.#faults.get(session.key) === stamp.token) return undefined;
    const known = this.get(session) ?? this.#folder.loadEntry(session);
    const entry =
      known && isCurrent(known, session, stamp, 'calls')
        ? known
        : refreshIfReadable(this.#folder, session, 'calls')?.entry;
    this.#take({ key: session.key, stamp }, entry ?? null);
    return entry;
  }

  sweep({ harnesses, sessions }: Listing): void {
    this.#folder.sweep(harnesses, sessions);
  }

  #take({ key, stamp }: Pick<Listed, 'key' | 'stamp'>, entry: IndexEntry | null): void {
    this.#entries.delete(key);
    this.#faults.delete(key);
    if (entry) this.#entries.set(key, entry);
    else this.#faults.set(key, stamp.token);
  }
}
