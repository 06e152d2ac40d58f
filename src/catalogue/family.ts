import type { IndexEntry } from './index/entry.ts';

/** The way to the id of the session that an entry counts with. A subagent can have subagents of its own. */
export function rootFinder(entries: readonly IndexEntry[]): (entry: IndexEntry) => string {
  const parents = new Map(entries.map(({ identity }) => [identity.id, identity.parentId]));
  return ({ identity: { id, parentId } }) => {
    const line = new Set([id, parentId ?? id]);
    for (const own of parentId ? line : []) line.add(parents.get(own) ?? own);
    return [...line].at(-1) ?? id;
  };
}
