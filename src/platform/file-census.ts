import { readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { orElse, statIfAny } from './files.ts';

export interface FileTime {
  readonly path: string;
  modifiedAt: number;
}

interface KnownFile extends FileTime {
  /** When to look at it again. */
  dueAt: number;
}

interface Listing {
  changedAt: number | undefined;
  files: KnownFile[];
  folders: string[];
}

/** A file that was written this lately is looked at every time. */
const ACTIVE_MS = 600_000;
const COLD_LOOK_MS = 60_000;
/** File systems round times, so a folder that has just changed may change again under the same time. */
const TIME_GRAIN_MS = 2000;

/**
 * When the files under some folders were last written, for asking again and again. A folder is listed again only if it
 * has changed, and an old file is looked at about once a minute, or when something hints at it.
 */
export class FileCensus {
  readonly #listings = new Map<string, Listing>();
  readonly #files = new Map<string, KnownFile>();

  hint(path: string): void {
    const file = this.#files.get(path);
    if (file) file.dueAt = 0;
  }

  /** The wanted files down to `depth` folders below, the newest first. For one folder, always ask for the same. */
  newestUnder(folder: string, isWanted: (name: string) => boolean, depth: number): readonly FileTime[] {
    const now = Date.now();
    const files = this.#filesUnder(folder, isWanted, depth, now);
    for (const file of files) {
      if (now < file.dueAt) continue;
      file.modifiedAt = statIfAny(file.path)?.mtimeMs ?? 0;
      // Spread out, so that they do not all fall due together.
      file.dueAt = now - file.modifiedAt < ACTIVE_MS ? 0 : now + COLD_LOOK_MS * (0.5 + Math.random());
    }
    return files.sort((a, b) => b.modifiedAt - a.modifiedAt);
  }

  #filesUnder(folder: string, isWanted: (name: string) => boolean, depth: number, now: number): KnownFile[] {
    const changedAt = statIfAny(folder)?.mtimeMs;
    let listing = this.#listings.get(folder);
    if (!listing || listing.changedAt !== changedAt) {
      listing = { changedAt: now - (changedAt ?? 0) < TIME_GRAIN_MS ? -1 : changedAt, files: [], folders: [] };
      for (const entry of orElse(() => readdirSync(folder, { withFileTypes: true }), [])) {
        const path = folder + sep + entry.name;
        if (!entry.isDirectory() && isWanted(entry.name)) listing.files.push(this.#known(path));
        else if (depth && !entry.isFile()) listing.folders.push(path);
      }
      this.#listings.set(folder, listing);
    }
    if (!listing.folders.length) return listing.files;
    return listing.files.concat(...listing.folders.map((inner) => this.#filesUnder(inner, isWanted, depth - 1, now)));
  }

  #known(path: string): KnownFile {
    const file = this.#files.get(path) ?? { path, modifiedAt: 0, dueAt: 0 };
    this.#files.set(path, file);
    return file;
  }
}
