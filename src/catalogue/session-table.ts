import { isRunningState, LONGEST_SILENCE_MS } from '../analysis/activity.ts';
import type { Invocation, RunningSessions } from '../reading/invocation.ts';
import { rootFinder } from './family.ts';
import type { IndexEntry } from './index/entry.ts';
import { SessionIndex, type UpdateOptions } from './index/session-index.ts';
import { type Listed, type Listing, listSessions, mayBeRunning } from './listing.ts';
import { type SessionRow, sessionRows } from './session-rows.ts';

const isOpenIn = (running: RunningSessions, { harness, id }: SessionRow) => running.get(harness.id)?.has(id) ?? false;

/** A row for every session, kept fresh. Listing them all is slow, so in between only the running ones are looked at. */
export class SessionTable {
  readonly index: SessionIndex;
  listing: Listing;
  rows: readonly SessionRow[] = [];

  readonly #invocation: Invocation;
  #tokens = '';
  #family: { listing: Listing; ids: string; sessions: Listed[] } | undefined;

  constructor(invocation: Invocation) {
    this.#invocation = invocation;
    this.index = new SessionIndex(invocation.environment);
    this.listing = { harnesses: invocation.harnesses, sessions: [], unreadable: 0 };
  }

  /** Returns whether anything has changed on disk. */
  list(): boolean {
    this.listing = listSessions(this.#invocation);
    const earlier = this.#tokens;
    this.#tokens = this.listing.sessions.map(({ stamp }) => stamp.token).join();
    return this.#tokens !== earlier;
  }

  /** From what the index has now. */
  rebuild(running: RunningSessions): void {
    this.rows = sessionRows(this.listing.sessions, this.index, this.#invocation, running);
    this.#family = undefined;
  }

  /** Looks at the sessions that are running or just were, with their subagents. Returns whether their rows changed. */
  async refreshRunning(running: RunningSessions, isDue: boolean, options: UpdateOptions): Promise<boolean> {
    const keys = new Set(
      this.rows.filter((row) => isRunningState(row.activity) || isOpenIn(running, row)).map(({ key }) => key),
    );
    const family = this.#familyOf(keys, running);
    const hasFallenSilent = (row: SessionRow) =>
      keys.has(row.key) && !isOpenIn(running, row) && Date.now() - row.lastActive > LONGEST_SILENCE_MS;
    let hasChanged = isDue || this.rows.some(hasFallenSilent);
    for (const session of family) {
      // A subagent that has long been quiet has ended, and there can be hundreds.
      if (session.kind === 'subagent' && Date.now() - session.stamp.modifiedAt > LONGEST_SILENCE_MS) continue;
      const stamp = session.harness.sourceOf(session.key).stamp() ?? session.stamp;
      hasChanged ||= stamp.token !== session.stamp.token;
      session.stamp = stamp;
    }
    if (!hasChanged) return false;
    await this.index.update(family, 'sizes', options);
    const own = new Set(family.map(({ key }) => key));
    this.rows = [
      ...sessionRows(family, this.index, this.#invocation, running),
      ...this.rows.filter(({ key }) => !own.has(key)),
    ];
    return true;
  }

  #familyOf(keys: ReadonlySet<string>, running: RunningSessions): Listed[] {
    const { listing, index } = this;
    const ids = [...keys, ...[...running.values()].flatMap((processes) => [...processes.keys()])].sort().join();
    if (this.#family?.listing !== listing || this.#family.ids !== ids) {
      const isRunning = mayBeRunning(running);
      const roots = listing.sessions.filter((session) => keys.has(session.key) || isRunning(session));
      const rootIds = new Set(roots.map((session) => index.get(session)?.identity.id));
      const rootOf = rootFinder(listing.sessions.flatMap((session) => index.get(session) ?? []));
      const isChild = (entry: IndexEntry | undefined) => entry?.identity.parentId && rootIds.has(rootOf(entry));
      const children = listing.sessions.filter((session) => isChild(index.get(session)));
      this.#family = { listing, ids, sessions: [...new Set([...roots, ...children])] };
    }
    return this.#family.sessions;
  }
}
