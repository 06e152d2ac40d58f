import type { ContextOverview } from '../../analysis/context.ts';
import type { Overview } from '../../analysis/overview.ts';
import type { Entry } from '../../session/ledger/entries.ts';
import { clamp, twoColumns } from '../primitives/layout.ts';
import { blankLines, firstFitting, type Line, lineWidth, type Size, spread } from '../primitives/line.ts';
import { drawCacheLine } from './cache-line.ts';
import { drawGrid, type GridOptions } from './grid.ts';
import { drawGrowth, drawGrowthChart } from './growth-chart.ts';
import { drawHeadline, drawSize, drawWindowHeading, forecastWordings } from './headline.ts';
import { drawLargest } from './largest.ts';
import { drawCompactLegend, drawLegend, LEGEND_WIDTH, type LegendOptions, legendHeight } from './legend.ts';

export type ContextOptions = LegendOptions & Omit<GridOptions, 'isLit'>;

export const TWO_COLUMNS_FROM_WIDTH = 62;

const gridOptions = ({ selected, ...options }: ContextOptions): GridOptions => ({
  ...options,
  isLit: selected ? (entry: Entry) => entry.item.category === selected : undefined,
});

const legendWidth = (width: number): number => (width < 110 ? LEGEND_WIDTH : clamp(Math.round(width * 0.38), 46, 64));

export function drawGridAndLegend(context: ContextOverview, size: Size, options: ContextOptions): Line[] {
  return twoColumns(
    size,
    legendWidth(size.width),
    (left) => drawGrid(context, left, gridOptions(options)),
    (right) => drawLegend(context, right, options),
  );
}

export function drawGrowthAndLargest(context: ContextOverview, size: Size, options: ContextOptions): Line[] {
  return twoColumns(
    size,
    legendWidth(size.width),
    (left) => drawGrowth(context, left),
    (right) => drawLargest(context, right, options),
  );
}

function drawWide(overview: Overview, { width, height }: Size, options: ContextOptions, below: Line[]): Line[] {
  const { context } = overview;
  const gap = blankLines(height >= 28 ? 1 : 0);
  const top = [
    drawHeadline(context, width),
    ...gap,
    ...(height >= 10 ? [drawWindowHeading(context, width, options)] : []),
  ];
  const bottom = [...gap, drawCacheLine(overview, width), ...below];
  const room = height - top.length - bottom.length;
  const lower =
    room < 11 ? 0 : clamp(room - legendHeight(context), Math.max(4, Math.round(room * 0.3)), Math.round(room * 0.38));
  return [
    ...top,
    ...drawGridAndLegend(context, { width, height: room - lower - (lower && gap.length) }, options),
    ...(lower ? [...gap, ...drawGrowthAndLargest(context, { width, height: lower }, options)] : []),
    ...bottom,
  ];
}

function drawGrowthLine(context: ContextOverview, width: number): Line {
  const forecast = firstFitting(
    width - 8,
    ...forecastWordings(context).filter(
      (line, index, all) => index === all.length - 1 || lineWidth(line) <= width - 16,
    ),
  );
  const chart = context.requests.length
    ? drawGrowthChart(context, { width: width - lineWidth(forecast) - 1, height: 1 })
    : [];
  return spread(chart[0] ?? [], forecast, width);
}

/** One column. Rows are handed out in order of importance, and the grid takes what is left. */
function drawNarrow(overview: Overview, { width, height }: Size, options: ContextOptions, below: Line[]): Line[] {
  const { context } = overview;
  let room = height - 1;
  const take = (rows: number, least = rows) => {
    const given = room >= least ? Math.min(rows, room) : 0;
    room -= given;
    return given;
  };
  const cache = take(1);
  const advice = take(below.length, 1);
  let grid = take(3, 1);
  let legend = take(2, 1);
  const growth = take(1);
  legend += take(1);
  grid += take(1);
  const isFullLegend = width >= LEGEND_WIDTH && room >= 8;
  legend += take(
    isFullLegend
      ? Math.min(legendHeight(context) - legend, Math.ceil(room / 2))
      : Math.min(2, Math.max(0, Math.ceil(context.categories.length / 2) - legend)),
    1,
  );
  const source = take(room >= 3 ? 1 : 0);
  const largest = room >= 6 ? take(clamp(Math.floor(room / 2.5), 4, 9)) : 0;
  const chart = room >= 7 ? take(clamp(Math.floor(room / 2), 4, 8)) : 0;
  const legendLines = (isFullLegend ? drawLegend : drawCompactLegend)(context, { width, height: legend }, options);
  return [
    drawSize(context, width),
    ...(source ? [drawWindowHeading(context, width, options)] : []),
    ...drawGrid(
      context,
      { width, height: grid + room + legend - (legend && legendLines.length) },
      gridOptions(options),
    ),
    ...(legend ? legendLines : []),
    ...(largest ? drawLargest(context, { width, height: largest }, options) : []),
    ...(chart ? drawGrowth(context, { width, height: chart }) : []),
    ...(growth ? [chart ? firstFitting(width, ...forecastWordings(context)) : drawGrowthLine(context, width)] : []),
    ...(cache ? [drawCacheLine(overview, width)] : []),
    ...below.slice(0, advice),
  ];
}

/** `below` goes under the cache line, and outranks the charts. */
export function drawContextView(overview: Overview, size: Size, options: ContextOptions, below: Line[] = []): Line[] {
  const isWide = size.width >= TWO_COLUMNS_FROM_WIDTH && size.height >= 5 + below.length;
  return (isWide ? drawWide : drawNarrow)(overview, size, options, below);
}
