import { CATEGORIES, type Category, NO_TOKENS } from '../session/categories.ts';
import { type Entry, totalsOf } from '../session/ledger/entries.ts';
import type { Request } from '../session/request.ts';
import { turnBaseline } from './forecast.ts';

export interface CategorySize {
  id: Category;
  tokens: number;
  /** Change over the latest turn. */
  growth: number;
  isEstimate: boolean;
}

/** A category is shown as measured when estimates account for no more of it than this. */
const ESTIMATED_SHARE = 0.1;

export function categorySizes(entries: readonly Entry[], measuredBy: Request | null): CategorySize[] {
  const totals = totalsOf(entries);
  const estimates = totalsOf(entries.filter((entry) => !entry.isExact));
  const now = measuredBy?.context.totals ?? NO_TOKENS;
  const earlier = measuredBy ? turnBaseline(measuredBy).context.totals : NO_TOKENS;
  return CATEGORIES.filter((id) => totals[id] > 0).map((id) => ({
    id,
    tokens: totals[id],
    growth: now[id] - earlier[id],
    isEstimate: !measuredBy || estimates[id] > totals[id] * ESTIMATED_SHARE,
  }));
}

export interface ItemGroup {
  category: Category;
  label: string;
  tokens: number;
  count: number;
  isEstimate: boolean;
}

/** Items of one name taken together, such as three reads of a file, largest first. */
export function largestGroups(entries: readonly Entry[]): ItemGroup[] {
  const groups = new Map<string, ItemGroup>();
  for (const { item, tokens, isExact } of entries) {
    const key = item.category + item.label;
    const group = groups.get(key) ?? {
      category: item.category,
      label: item.label,
      tokens: 0,
      count: 0,
      isEstimate: false,
    };
    groups.set(key, group);
    group.tokens += tokens;
    group.count++;
    group.isEstimate ||= !isExact;
  }
  return [...groups.values()].sort((a, b) => b.tokens - a.tokens);
}

/** How many skills are listed by name alone. A later line for a skill replaces an earlier one. */
export function undescribedSkills(entries: readonly Entry[]): number {
  const owners = entries.flatMap(({ item }) => (item.category === 'skills' ? (item.owners ?? []) : []));
  const lines = [...new Map(owners.map(({ key, isBare }) => [key, isBare])).values()];
  // A client that describes none has not lost any.
  return lines.every(Boolean) ? 0 : lines.filter(Boolean).length;
}
