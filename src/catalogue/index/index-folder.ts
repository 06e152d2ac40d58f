import { join, sep } from 'node:path';
import type { Harness, SessionRef } from '../../harnesses/harness.ts';
import { namesIn, orElse, statIfAny } from '../../platform/files.ts';
import { removeCacheFile } from '../../platform/own-cache.ts';
import { digestOf } from '../../text/digest.ts';
import { type Cached, loadCache, saveCache } from '../cache-file.ts';
import { type Checkpoint, INDEX_FORMAT, type IndexEntry } from './entry.ts';

/** A draft that is older was left by a process that died. */
const DRAFT_LIFE_MS = 600_000;
const OLD_CACHES = /^(?:(?:index|items)-(\d+)|(?:history|sessions|token-counts)\.bin)$/;

const nameOf = ({ harness, key }: SessionRef) => `${harness.id}.${digestOf(key).toString(36)}`;

/** Stored with its calls as numbers. */
type Stored = Pick<IndexEntry, 'key' | 'calls'>;

/**
 * An index on disk: a file for each session, replaced whole. Processes need no lock, since an entry names the state
 * that it was made from, and whichever is written last is right for that state.
 */
export class IndexFolder<Entry extends Stored = IndexEntry, Annex = Checkpoint> {
  readonly cacheFolder: string;
  readonly #path: string;

  constructor(cacheFolder: string, name: 'index' | 'items' = 'index') {
    this.cacheFolder = cacheFolder;
    this.#path = join(cacheFolder, `${name}-${INDEX_FORMAT}`);
  }

  loadEntry(session: SessionRef): Entry | undefined {
    return this.#load(session, false)?.value;
  }

  loadWhole(session: SessionRef): { entry: Entry; annex: Annex } | undefined {
    const cached = this.#load(session, true);
    // A newer Node may have written what this one cannot read.
    const annex = cached && orElse(() => process.getBuiltinModule('node:v8').deserialize(cached.annex) as Annex, null);
    return cached && annex ? { entry: cached.value, annex } : undefined;
  }

  #load(session: SessionRef, withAnnex: boolean): Cached<Entry> | undefined {
    const cached = loadCache<Entry>(this.#path + sep + nameOf(session), withAnnex);
    if (cached?.value.key !== session.key) return undefined;
    cached.value.calls.rows = cached.numbers;
    return cached;
  }

  save(session: SessionRef, entry: Entry, annex: Annex): void {
    saveCache(this.#path + sep + nameOf(session), {
      value: { ...entry, calls: { models: entry.calls.models } },
      numbers: entry.calls.rows,
      annex: process.getBuiltinModule('node:v8').serialize(annex),
    });
  }

  /** Removes these harnesses' entries for sessions that are gone, dead drafts, and the caches of earlier formats. */
  sweep(harnesses: readonly Harness[], known: readonly SessionRef[]): void {
    const kept = new Set(known.map(nameOf));
    for (const name of namesIn(this.#path).filter((other) => !kept.has(other))) {
      const path = join(this.#path, name);
      const harness = harnesses.find(({ id }) => name.startsWith(`${id}.`));
      const isLeftOver = name.endsWith('.tmp')
        ? (statIfAny(path)?.mtimeMs ?? Infinity) < Date.now() - DRAFT_LIFE_MS
        : harness?.sourceOf(loadCache<Stored>(path)?.value.key ?? '').stamp() === null;
      if (isLeftOver) removeCacheFile(path);
    }
    for (const name of namesIn(this.cacheFolder)) {
      const [isOurs, format = 0] = OLD_CACHES.exec(name) ?? [];
      if (isOurs && Number(format) < INDEX_FORMAT) removeCacheFile(join(this.cacheFolder, name));
    }
  }
}
