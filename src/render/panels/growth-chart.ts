import type { ContextOverview } from '../../analysis/context.ts';
import { zoneAt } from '../../analysis/zones.ts';
import { formatChange } from '../../text/format.ts';
import { heading, type Line, muted, type Size, styled } from '../primitives/line.ts';
import { ZONE_ROLES } from '../primitives/theme.ts';
import { AXIS_WIDTH, axisFor, axisSpan } from './axis.ts';

const BLOCKS = ' ▁▂▃▄▅▆▇█';
const WIDEST_BAR = 4;

/** The part of a bar `level` rows high that falls in the row `row` from the bottom. */
export function blockAt(level: number, row: number): string {
  const eighths = Math.round((level - row) * 8);
  return BLOCKS.charAt(Math.min(8, Math.max(row === 0 && level > 0 ? 1 : 0, eighths)));
}

/** The stretch of `count` values that each column stands for. Few values get wider bars. */
export function columnRanges(count: number, width: number, widestBar = WIDEST_BAR): [from: number, to: number][] {
  const columns = Math.min(width, count && count * widestBar);
  return Array.from({ length: Math.max(0, columns) }, (_, column) => {
    const from = Math.floor((column * count) / columns);
    return [from, Math.max(from + 1, Math.floor(((column + 1) * count) / columns))];
  });
}

/** The context's size at each request, coloured by zone. */
export function drawGrowthChart(context: ContextOverview, { width, height }: Size): Line[] {
  const sizes = context.requests.map((request) => request.contextTokens);
  if (!sizes.length) return [[muted('No request has been measured yet.')]];
  if (!context.isMeasured) sizes.push(context.tokens);
  const hasAxis = height > 1;
  const ranges = columnRanges(sizes.length, width - (hasAxis ? AXIS_WIDTH : 0));
  // A column shows its peak, except the last, which must agree with the headline.
  const bars = ranges.map(([from, to]) =>
    sizes.slice(to === sizes.length ? to - 1 : from, to).reduce((a, b) => Math.max(a, b)),
  );
  const axis = axisFor(Math.max(...bars), height);
  return Array.from({ length: height }, (_, line) => {
    const row = height - 1 - line;
    const cellOf = (tokens: number) =>
      styled(ZONE_ROLES[zoneAt(tokens, context)], blockAt(tokens / axis.tokensPerRow, row));
    return [hasAxis ? axisSpan(axis, row) : '', ...bars.map(cellOf)];
  });
}

const growthRate = ({ growthPerTurn }: ContextOverview): Line =>
  growthPerTurn ? [formatChange(growthPerTurn), muted(' per turn')] : [];

export function drawGrowth(context: ContextOverview, { width, height }: Size): Line[] {
  return [heading('Growth', width, growthRate(context)), ...drawGrowthChart(context, { width, height: height - 1 })];
}
