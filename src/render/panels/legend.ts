import { undescribedSkills } from '../../analysis/breakdown.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import type { Category } from '../../session/categories.ts';
import { sumTokens } from '../../session/ledger/entries.ts';
import { formatChange, formatShare, formatSize, formatTokens } from '../../text/format.ts';
import {
  firstFitting,
  type Line,
  muted,
  padEnd,
  rowTarget,
  type Size,
  type Span,
  sideBySide,
  styled,
} from '../primitives/line.ts';
import { CATEGORY_NAMES } from '../primitives/theme.ts';
import { categoryMark, FREE_MARK, legendOrder, PENDING_MARK, RESERVE_MARK } from './grid.ts';

export interface LegendOptions {
  hasLetters: boolean;
  selected?: Category | null;
}

interface Row {
  target?(width: number): Span;
  mark: Span;
  name: Span;
  size: string;
  share?: number;
  growth?: number;
  undescribed?: number;
}

export const LEGEND_WIDTH = 37;
const BARS_FROM_WIDTH = 46;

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
    const steps = all.findIndex((category) => category.id === id) - (chosen ? all.indexOf(chosen) : -1);
    return {
      target: (width) => rowTarget(steps, width),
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

export const legendHeight = (context: ContextOverview): number =>
  1 + context.categories.length + spaceRows(context).length;

/** Each category's size, its share of what is used, and its growth over the latest turn. */
export function drawLegend(context: ContextOverview, { width, height }: Size, options: LegendOptions): Line[] {
  const room = height - 1;
  const space = spaceRows(context).slice(0, Math.max(room >= 8 ? 1 : 0, room - context.categories.length));
  const rows = [...categoryRows(context, room - space.length, false, options), ...space].slice(0, room);
  const barWidth = width >= BARS_FROM_WIDTH ? width - LEGEND_WIDTH - 1 : 0;
  const largest = Math.max(...rows.map((row) => row.share ?? 0));
  const turnTitle = rows.some(({ growth }) => growth) ? 'Last turn' : '';
  const titles = `${'Tokens'.padStart(22)}${'%'.padStart(5)}${turnTitle.padStart(barWidth ? barWidth + 11 : 10)}`;
  const lines = rows.map(({ target, mark, name, size, share, growth, undescribed }): Line => {
    const figures = [
      target?.(width) ?? '',
      mark,
      ' ',
      ...padEnd([name], 13),
      share === undefined ? muted(size.padStart(7)) : size.padStart(7),
      muted((share === undefined ? '' : formatShare(share)).padStart(5)),
    ];
    if (undescribed && !growth)
      return firstFitting(
        width,
        ...[`${undescribed} without description`, `${undescribed} cut`].map((words) => [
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
      (growth ? formatChange(growth) : '').padStart(10),
    ];
  });
  return [[muted(titles)], ...lines];
}

const COMPACT_COLUMN = 18;

/** Names and sizes only, in as many columns as fit. */
export function drawCompactLegend(context: ContextOverview, { width, height }: Size, options: LegendOptions): Line[] {
  const columns = Math.max(1, Math.floor((width + 2) / (COMPACT_COLUMN + 2)));
  const columnWidth = Math.floor((width + 2) / columns) - 2;
  const cells = categoryRows(context, columns * height, true, options).map(
    ({ target, mark, name, size }): Line => [
      target?.(columnWidth) ?? '',
      mark,
      ' ',
      ...padEnd([name], columnWidth - 9),
      size.padStart(7),
    ],
  );
  const rows = Math.min(height, Math.ceil(cells.length / columns));
  let lines = cells.slice(0, rows);
  for (let column = 1; column < columns; column++) {
    lines = sideBySide(lines, column * (columnWidth + 2) - 2, 2, cells.slice(column * rows, (column + 1) * rows));
  }
  return lines;
}
