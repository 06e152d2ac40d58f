import type { IndexEntry } from './index/entry.ts';
import type { Listed } from './listing.ts';

type Member = Pick<IndexEntry, 'identity'>;

/** The way to the id of the session that an entry counts with. A subagent can have subagents of its own. */
export function rootFinder(entries: readonly Member[]): (entry: Member) => string {
  const parents = new Map(entries.map(({ identity }) => [identity.id, identity.parentId]));
  return ({ identity: { id, parentId } }) => {
    const line = new Set([id, parentId ?? id]);
    for (const own of parentId ? line : []) line.add(parents.get(own) ?? own);
    return [...line].at(-1) ?? id;
  };
}

/** The order in which a call that several files repeat is counted for the first: sessions before subagents, the oldest first. */
export function billingOrder([a, first]: [Listed, Member], [b, second]: [Listed, Member]): number {
  const madeAt = ({ stamp }: Listed) => Math.min(stamp.createdAt || Infinity, stamp.modifiedAt);
  const isSubagent = ({ identity }: Member) => Number(identity.parentId !== null);
  return isSubagent(first) - isSubagent(second) || madeAt(a) - madeAt(b);
}
