import { type CategorySize, undescribedSkills } from '../../analysis/breakdown.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import type { Category } from '../../session/categories.ts';
import { sumTokens } from '../../session/ledger/entries.ts';
import { formatChange, formatShare, formatSize, formatTokens } from '../../text/format.ts';
import {
  firstFitting,
  type Line,
  muted,
  padEnd,
  type Size,
  type Span,
  sideBySide,
  styled,
} from '../primitives/line.ts';
import { CATEGORY_NAMES } from '../primitives/theme.ts';
import { categoryMark, FREE_MARK, PENDING_MARK, RESERVE_MARK } from './grid.ts';

export interface LegendOptions {
  hasLetters: boolean;
  selected?: Category | null;
}

interface Row {
  mark: Span;
  name: Span;
  size: string;
  share?: number;
  growth?: number;
  undescribed?: number;
}

export const LEGEND_WIDTH = 36;
const BARS_FROM_WIDTH = 46;

export const legendOrder = (context: ContextOverview): CategorySize[] =>
  context.categories.toSorted((a, b) => b.tokens - a.tokens);

/** The largest categories, with the rest in one row. A selected one is always shown. */
function categoryRows(
  context: ContextOverview,
  count: number,
  isShort: boolean,
  { hasLetters, selected }: LegendOptions,
): Row[] {
  const all = legendOrder(context);
  const shown = all.length > count ? all.slice(0, Math.max(0, count - 1)) : all;
  const chosen = all.find((category) => category.id === selected);
  if (chosen && !shown.includes(chosen)) shown.splice(-1, 1, chosen);
  const rows = shown.map(({ id, tokens, growth, isEstimate }): Row => {
    const name = CATEGORY_NAMES[id][isShort ? 'short' : 'name'];
    return {
      mark: id === selected ? styled(id, '▸') : categoryMark(id, hasLetters),
      name: id === selected ? styled('selected', name) : name,
      size: formatSize(tokens, isEstimate),
      share: tokens / context.tokens,
      growth,
      undescribed: id === 'skills' ? undescribedSkills(context.entries) : 0,
    };
  });
  const rest = all.filter((category) => !shown.includes(category));
  if (!rest.length) return rows;
  const tokens = sumTokens(rest);
  const size = formatSize(
    tokens,
    rest.some((category) => category.isEstimate),
  );
  const growth = rest.reduce((sum, category) => sum + category.growth, 0);
  return [
    ...rows,
    { mark: muted('+'), name: muted(`${rest.length} more`), size, share: tokens / context.tokens, growth },
  ];
}

function spaceRows({ pendingTokens, nextTokens, window, compactAt }: ContextOverview): Row[] {
  const reserveFrom = Math.max(nextTokens, compactAt ?? window);
  return [
    ...(pendingTokens ? [{ mark: PENDING_MARK, name: muted('Pending'), size: formatSize(pendingTokens, true) }] : []),
    { mark: FREE_MARK, name: muted('Free'), size: formatTokens(reserveFrom - nextTokens) },
    ...(window > reserveFrom
      ? [{ mark: RESERVE_MARK, name: muted('Reserve'), size: formatTokens(window - reserveFrom) }]
      : []),
  ];
}

export function bar(share: number, width: number): string {
  return '━'.repeat(Math.min(width, Math.max(share > 0 ? 1 : 0, Math.round(share * width))));
}

export const legendHeight = (context: ContextOverview): number => context.categories.length + spaceRows(context).length;

/** Each category's size, its share of what is used, and its growth over the latest turn. */
export function drawLegend(context: ContextOverview, { width, height }: Size, options: LegendOptions): Line[] {
  const space = spaceRows(context).slice(0, Math.max(height >= 8 ? 1 : 0, height - context.categories.length));
  const rows = [...categoryRows(context, height - space.length, false, options), ...space].slice(0, height);
  const barWidth = width >= BARS_FROM_WIDTH ? width - LEGEND_WIDTH - 1 : 0;
  const largest = Math.max(...rows.map((row) => row.share ?? 0));
  return rows.map(({ mark, name, size, share, growth, undescribed }) => {
    const figures = [
      mark,
      ' ',
      ...padEnd([name], 14),
      share === undefined ? muted(size.padStart(7)) : size.padStart(7),
      muted((share === undefined ? '' : formatShare(share)).padStart(5)),
    ];
    if (undescribed && !growth)
      return firstFitting(
        width,
        ...[`${undescribed} undescribed`, `${undescribed} bare`].map((words) => [
          ...figures,
          styled('warning', ` !${words}`),
        ]),
        figures,
      );
    return [
      ...figures,
      barWidth && typeof mark !== 'string'
        ? styled(mark.role, ` ${bar((share ?? 0) / largest, barWidth)}`.padEnd(barWidth + 1))
        : '',
      styled((growth ?? 0) < 0 ? 'good' : 'warning', (growth ? formatChange(growth) : '').padStart(8)),
    ];
  });
}

const COMPACT_COLUMN = 18;

/** Names and sizes only, in as many columns as fit. */
export function drawCompactLegend(context: ContextOverview, { width, height }: Size, options: LegendOptions): Line[] {
  const columns = Math.max(1, Math.floor((width + 2) / (COMPACT_COLUMN + 2)));
  const columnWidth = Math.floor((width + 2) / columns) - 2;
  const cells = categoryRows(context, columns * height, true, options).map(
    ({ mark, name, size }): Line => [mark, ' ', ...padEnd([name], columnWidth - 9), size.padStart(7)],
  );
  const rows = Math.min(height, Math.ceil(cells.length / columns));
  let lines = cells.slice(0, rows);
  for (let column = 1; column < columns; column++) {
    lines = sideBySide(lines, column * (columnWidth + 2) - 2, 2, cells.slice(column * rows, (column + 1) * rows));
  }
  return lines;
}
