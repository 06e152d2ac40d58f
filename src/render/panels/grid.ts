import type { CategorySize } from '../../analysis/breakdown.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import { groupBy } from '../../collections/group-by.ts';
import { memoize } from '../../collections/memoize.ts';
import type { Category } from '../../session/categories.ts';
import { type Entry, sumTokens } from '../../session/ledger/entries.ts';
import { type Line, type Size, type Span, styled } from '../primitives/line.ts';
import { CATEGORY_NAMES } from '../primitives/theme.ts';
import { type Cell, dealCells } from './grid-cells.ts';
import { drawZoneRuler } from './zone-ruler.ts';

export interface GridOptions {
  hasLetters: boolean;
  /** Spread the used part over the whole grid. */
  isZoomed?: boolean;
  /** Otherwise each category's cells stand together, in the legend's order. */
  isInPromptOrder?: boolean;
  /** Picks out some entries; the others are dimmed. */
  isLit?: (entry: Entry) => boolean;
}

export const PENDING_MARK = styled('muted', '□');
export const FREE_MARK = styled('faint', '·');
export const RESERVE_MARK = styled('faint', '░');
export const categoryMark = (category: Category, hasLetters: boolean): Span =>
  styled(category, hasLetters ? CATEGORY_NAMES[category].letter : '■');

export const legendOrder = (context: ContextOverview): CategorySize[] =>
  context.categories.toSorted((a, b) => b.tokens - a.tokens);

const groupedEntries = memoize((context: ContextOverview) => {
  const byCategory = new Map(groupBy(context.entries, ({ item }) => item.category));
  return legendOrder(context).flatMap(({ id }) => byCategory.get(id) ?? []);
});

function usedCells(context: ContextOverview, count: number, { isLit, isInPromptOrder }: GridOptions): Cell[] {
  const entries = isInPromptOrder ? context.entries : groupedEntries(context);
  const cells = dealCells(entries, count, isLit ?? (() => true));
  const first = isLit && !cells.some((cell) => cell.isLit) ? entries.findIndex(isLit) : -1;
  const entry = entries[first];
  if (!entry || !cells.length) return cells;
  // A selection smaller than a cell still shows where it is.
  const index = Math.min(
    cells.length - 1,
    Math.floor((sumTokens(entries.slice(0, first)) / sumTokens(entries)) * cells.length),
  );
  return cells.with(index, { category: entry.item.category, isLit: true });
}

/** The window as a thick bar that fills from the left, a column at a time, under a ruler of its zones. */
export function drawGrid(context: ContextOverview, { width, height }: Size, options: GridOptions): Line[] {
  const [columns, rows] = [Math.floor((width + 1) / 2), height > 1 ? height - 1 : height];
  if (columns < 1 || rows < 1) return [];
  const count = columns * rows;
  const span =
    options.isZoomed && context.nextTokens ? context.nextTokens : Math.max(context.window, context.nextTokens);
  const cellAt = (tokens: number) => Math.round((tokens / span) * count);
  const used = usedCells(context, context.tokens ? Math.max(1, cellAt(context.tokens)) : 0, options);
  const pendingEnd = cellAt(context.nextTokens);
  const reserveStart = context.compactAt === null ? count : cellAt(context.compactAt);
  const mark = (index: number): Span => {
    const cell = used[index];
    if (cell) return cell.isLit ? categoryMark(cell.category, options.hasLetters) : styled('faint', '▪');
    return index < pendingEnd ? PENDING_MARK : index >= reserveStart ? RESERVE_MARK : FREE_MARK;
  };
  const lines = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => [column ? ' ' : '', mark(column * rows + row)]).flat(),
  );
  return rows < height ? [drawZoneRuler(context, span, columns * 2 - 1), ...lines] : lines;
}
