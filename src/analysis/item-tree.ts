import { groupBy } from '../collections/group-by.ts';
import type { Category } from '../session/categories.ts';
import type { Item } from '../session/events.ts';
import type { Entry } from '../session/ledger/entries.ts';
import type { ContextOverview } from './context.ts';
import { carryingCosts } from './cost/carrying-cost.ts';
import { deadWeightOf } from './dead-weight.ts';

export interface ItemNode {
  key: string;
  /** Empty for a category. */
  name: string;
  category: Category;
  depth: number;
  entries: readonly Entry[];
  tokens: number;
  isEstimate: boolean;
  deadTokens: number;
  usd: number | null;
  /** The first request that carried any of it. */
  since: number;
  /** Undefined for a single item. */
  children?: () => ItemNode[];
}

/** Below its category: the MCP server or tool, then the file or command. Other items go by their label. */
function branchOf({ action, label }: Item): string[] {
  if (!action?.tool) return [label];
  return [...action.tool.split(': ', 2), ...(action.target ? [action.target] : [])];
}

/** The window from categories down to single items. A level is worked out when it is opened. */
export function itemTree(context: ContextOverview, entries: readonly Entry[]): ItemNode[] {
  const costs = carryingCosts(context);
  const { reasons } = deadWeightOf(context);
  const node = (key: string, name: string, depth: number, own: readonly Entry[]): ItemNode => {
    const { item } = own[0] as Entry;
    const made: ItemNode = {
      key,
      name,
      category: item.category,
      depth,
      entries: own,
      tokens: 0,
      isEstimate: false,
      deadTokens: 0,
      usd: costs && 0,
      since: item.since,
    };
    for (const entry of own) {
      made.tokens += entry.tokens;
      made.isEstimate ||= !entry.isExact;
      made.deadTokens += reasons.has(entry.item) ? entry.tokens : 0;
      made.since = Math.min(made.since, entry.item.since);
      if (made.usd !== null) made.usd += costs?.get(entry.item) ?? 0;
    }
    if (depth && own.length === 1) return { ...made, name: [name, ...branchOf(item).slice(depth)].join(' ') };
    const single = (entry: Entry) =>
      node(
        `${key}\n${entry.item.id}`,
        entry.item.since ? `from request ${entry.item.since + 1}` : 'from the start',
        depth + 1,
        [entry],
      );
    made.children = () => {
      const groups = groupBy(own, (entry) => branchOf(entry.item)[depth] ?? '');
      // Thinking has one label, and a level with only that in it would be a step to nowhere.
      if (item.category === 'thinking' && groups.length === 1) return own.map(single);
      return groups.flatMap(([branch, group]) =>
        branch ? node(`${key}\n${branch}`, branch, depth + 1, group) : group.map(single),
      );
    };
    return made;
  };
  return groupBy(entries, (entry) => entry.item.category).map(([category, own]) => node(category, '', 0, own));
}
