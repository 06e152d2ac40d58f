import type { ContextOverview } from '../../analysis/context.ts';
import { type Zone, zoneAt } from '../../analysis/zones.ts';
import type { Category } from '../../session/categories.ts';
import { type Entry, sumTokens } from '../../session/ledger/entries.ts';
import { formatLimit } from '../../text/format.ts';
import { type Line, type Size, type Span, styled } from '../primitives/line.ts';
import { CATEGORY_NAMES, ZONE_ROLES } from '../primitives/theme.ts';
import { type Cell, dealCells } from './grid-cells.ts';

export interface GridOptions {
  hasLetters: boolean;
  /** Spread the used part over the whole grid. */
  isZoomed?: boolean;
  /** Picks out some entries; the others are dimmed. */
  isLit?: (entry: Entry) => boolean;
}

export const PENDING_MARK = styled('muted', '□');
export const FREE_MARK = styled('muted', '·');
export const RESERVE_MARK = styled('faint', '░');
export const categoryMark = (category: Category, hasLetters: boolean): Span =>
  styled(category, hasLetters ? CATEGORY_NAMES[category].letter : '■');

const LABELLED_FROM_WIDTH = 36;
const LABEL_WIDTH = 7;

function usedCells({ entries }: ContextOverview, count: number, { isLit }: GridOptions): Cell[] {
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

/** The label beside each row: a zone's name where it starts, and below that its threshold if there is room. */
function zoneLabels(starts: [Zone, tokens: number][], rowOf: (tokens: number) => number): Map<number, Span> {
  const labels = new Map<number, Span>();
  const label = (zone: Zone, text: string) => styled(ZONE_ROLES[zone], `${text.padStart(LABEL_WIDTH - 1)} `);
  for (const [zone, tokens] of starts) if (tokens) labels.set(rowOf(tokens) + 1, label(zone, formatLimit(tokens)));
  for (const [zone, tokens] of starts) labels.set(rowOf(tokens), label(zone, zone));
  return labels;
}

/** The window in prompt order, with a rail and a tick where each zone begins. */
export function drawGrid(context: ContextOverview, { width, height }: Size, options: GridOptions): Line[] {
  const isLabelled = width >= LABELLED_FROM_WIDTH && height >= 6;
  const columns = Math.floor((width - (isLabelled ? LABEL_WIDTH : 0) - 1) / 2);
  if (columns < 1 || height < 1) return [];
  const count = columns * height;
  const span =
    options.isZoomed && context.nextTokens ? context.nextTokens : Math.max(context.window, context.nextTokens);
  const cellAt = (tokens: number) => Math.round((tokens / span) * count);
  const used = usedCells(context, context.tokens ? Math.max(1, cellAt(context.tokens)) : 0, options);
  const pendingEnd = cellAt(context.nextTokens);
  const reserveStart = context.compactAt === null ? count : cellAt(context.compactAt);
  const cellZones = { fadingFrom: cellAt(context.fadingFrom), dumbFrom: cellAt(context.dumbFrom) };
  const roleAt = (index: number) => ZONE_ROLES[zoneAt(index, cellZones)];
  const starts: [Zone, number][] = [
    ['smart', 0],
    ['fading', context.fadingFrom],
    ['dumb', context.dumbFrom],
  ];
  const labels = zoneLabels(starts, (tokens) => Math.floor(cellAt(tokens) / columns));

  const mark = (index: number): Span => {
    const cell = used[index];
    if (cell) return cell.isLit ? categoryMark(cell.category, options.hasLetters) : styled('faint', '▪');
    if (index < pendingEnd) return PENDING_MARK;
    return index >= reserveStart ? RESERVE_MARK : styled(roleAt(index), '·');
  };
  return Array.from({ length: height }, (_, row) => {
    const start = row * columns;
    const line: Span[] = isLabelled ? [labels.get(row) ?? ' '.repeat(LABEL_WIDTH)] : [];
    line.push(styled(roleAt(start + columns - 1), '▎'));
    for (let index = start; index < start + columns; index++) {
      const isBoundary = index === cellZones.fadingFrom || index === cellZones.dumbFrom;
      line.push(isBoundary ? styled(roleAt(index), '│') : ' ', mark(index));
    }
    return line;
  });
}
