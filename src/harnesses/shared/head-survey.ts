import type { Environment } from '../../platform/environment.ts';
import { realPath, statIfAny } from '../../platform/files.ts';
import type { Candidate, ClientProcess, FoundSession } from '../harness.ts';
import { projectFolders } from './project-folders.ts';

/** Finding a session that is not filed by project costs a read of each newer one. */
export const MOST_SEARCHED = 500;

/** The newest may have no conversation yet. */
const ENOUGH_CANDIDATES = 12;

/** The way to the folder in which a session was started, by its key. A first record never changes, so it is read once. */
export class StartFolders {
  readonly #read: (key: string) => string | null | undefined;
  readonly #known = new Map<string, string | null>();

  /** `read` gives null for a subagent, and undefined while there is no record. */
  constructor(read: (key: string) => string | null | undefined) {
    this.#read = read;
  }

  /** Those of these sessions, the newest first, that are in the working folder's project or are running. */
  candidatesAmong(
    sessions: readonly FoundSession[],
    harnessId: string,
    environment: Environment,
    processes: ReadonlyMap<string, ClientProcess> = new Map(),
  ): Candidate[] {
    if (!sessions.length) return [];
    const { all, searched } = projectFolders(environment);
    const candidates: Candidate[] = [];
    for (const session of sessions) {
      const process = processes.get(session.id) ?? null;
      // Past the newest few here, only those that were already seen or are running can matter.
      const isWorthReading = process !== null || this.#known.has(session.key) || candidates.length < ENOUGH_CANDIDATES;
      const folder = isWorthReading && this.#folderOf(session.key);
      const distance = folder ? (process ? (all.get(folder) ?? Infinity) : searched.get(folder)) : undefined;
      if (distance !== undefined)
        candidates.push({ ...session, harnessId, distance, process, isContinuation: () => false });
    }
    return candidates;
  }

  #folderOf(key: string): string | null | undefined {
    const folder = this.#known.has(key) ? undefined : this.#read(key);
    if (folder !== undefined) this.#known.set(key, folder && realPath(folder));
    return this.#known.get(key);
  }
}

/** Those of these files whose ids start so. */
export const filesById = (paths: readonly string[], idOf: (path: string) => string, idStart: string): FoundSession[] =>
  paths
    .filter((path) => idOf(path).startsWith(idStart))
    .map((key) => ({ id: idOf(key), key, modifiedAt: statIfAny(key)?.mtimeMs ?? 0 }));
