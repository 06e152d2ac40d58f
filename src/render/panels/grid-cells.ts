import type { Category } from '../../session/categories.ts';
import { type Entry, sumTokens } from '../../session/ledger/entries.ts';

export interface Cell {
  category: Category;
  isLit: boolean;
}

interface Account {
  cell: Cell;
  owed: number;
}

const ROUNDING = 1e-4;

/**
 * Deals entries into cells in prompt order. Of the kinds that have tokens in a cell, it goes to the one that is owed
 * the most so far, so a category of many small items gets its share of cells, though it fills none of them alone.
 */
export function dealCells(entries: readonly Entry[], count: number, isLit: (entry: Entry) => boolean): Cell[] {
  const total = sumTokens(entries);
  const tokensPerCell = total / count;
  const accounts = new Map<string, Account>();
  const inCell = new Set<Account>();
  const cells: Cell[] = [];
  let seen = 0;
  const credit = (account: Account, upTo: number) => {
    account.owed += upTo - seen;
    seen = upTo;
    inCell.add(account);
  };
  for (const entry of total && count ? entries : []) {
    const cell = { category: entry.item.category, isLit: isLit(entry) };
    const key = cell.isLit ? cell.category : `-${cell.category}`;
    const account = accounts.get(key) ?? { cell, owed: 0 };
    accounts.set(key, account);
    const end = seen + entry.tokens;
    while (cells.length < count && (cells.length + 1) * tokensPerCell <= end + ROUNDING) {
      credit(account, (cells.length + 1) * tokensPerCell);
      const winner = [...inCell].reduce((most, other) => (other.owed > most.owed ? other : most));
      winner.owed -= tokensPerCell;
      cells.push(winner.cell);
      inCell.clear();
    }
    if (end > seen + ROUNDING) credit(account, end);
  }
  return cells;
}
