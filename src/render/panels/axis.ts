import { formatLimit } from '../../text/format.ts';
import { muted, type Span } from '../primitives/line.ts';

export const AXIS_WIDTH = 5;

/** A chart's scale. It starts at zero, and each label gives the lower edge of its row. */
export interface Axis {
  tokensPerRow: number;
  rowsPerLabel: number;
}

const ROUND_STEPS = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10];
const MOST_LABELS = 6;
const SMALLEST_STEP = 100;

/** The scale with round labels that leaves the least room above `peak`. */
export function axisFor(peak: number, rows: number): Axis {
  if (rows < 2) return { tokensPerRow: Math.max(1, peak), rowsPerLabel: 1 };
  const least = Math.ceil(rows / MOST_LABELS);
  return [least, least + 1, least + 2]
    .filter((rowsPerLabel) => rowsPerLabel === least || rowsPerLabel <= rows / 2)
    .map((rowsPerLabel) => {
      const step = Math.max(SMALLEST_STEP, (peak / rows) * rowsPerLabel);
      const unit = 10 ** Math.floor(Math.log10(step));
      // Labels such as 12.5k or 1.25M would be too long.
      const mayBeHalf = unit > 1000 && peak < 1e6;
      const round = ROUND_STEPS.find((own) => own * unit >= step && (mayBeHalf || Number.isInteger(own))) ?? 10;
      return { tokensPerRow: (round * unit) / rowsPerLabel, rowsPerLabel };
    })
    .reduce((best, axis) => (axis.tokensPerRow < best.tokensPerRow ? axis : best));
}

export const axisLabel = (tokens: number): string =>
  formatLimit(
    tokens < 1000 ? Math.round(tokens) : Number(tokens.toPrecision(tokens < 100_000 || tokens >= 1e6 ? 2 : 3)),
  );

/** What stands beside a chart's row, counted from the bottom. */
export const axisSpan = ({ tokensPerRow, rowsPerLabel }: Axis, row: number): Span =>
  muted(`${row % rowsPerLabel ? '' : axisLabel(row * tokensPerRow)} `.padStart(AXIS_WIDTH));
