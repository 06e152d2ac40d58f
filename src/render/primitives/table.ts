import { clamp } from './layout.ts';
import {
  type Line,
  lineWidth,
  muted,
  padEnd,
  restyle,
  rowGutter,
  type Size,
  type Span,
  spaces,
  styled,
} from './line.ts';

export interface Column<Row> {
  title: string;
  /** A column without a width takes a share of what the others leave, and at least `least`. */
  width?: number;
  least?: number;
  isRight?: boolean;
  /** In a narrow table the columns with the highest rank go first. One without a rank always stays. */
  rank?: number;
  cell(row: Row, width: number): Line;
}

export interface TableOptions {
  selected?: number;
  sortedBy?: string;
}

const GAP = 2;

function fitColumns<Row>(all: readonly Column<Row>[], width: number) {
  const least = (column: Column<Row>) => column.width ?? column.least ?? 12;
  const needed = (columns: readonly Column<Row>[]) => columns.reduce((sum, column) => sum + least(column) + GAP, -GAP);
  let columns = all.filter((column) => !column.rank);
  for (const next of all.filter((column) => column.rank).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0))) {
    const more = all.filter((column) => column === next || columns.includes(column));
    if (needed(more) <= width) columns = more;
  }
  const spare = width - needed(columns);
  const weight = columns.reduce((sum, column) => sum + (column.width ? 0 : least(column)), 0);
  return columns.map((column) => ({
    column,
    columnWidth: column.width ?? Math.max(1, least(column) + Math.floor((spare * least(column)) / weight)),
  }));
}

/** The way to draw one line across the columns that fit. */
export function lineDrawer<Row>(columns: readonly Column<Row>[], width: number) {
  const fitted = fitColumns(columns, width);
  return (cellOf: (column: Column<Row>, width: number) => Line): Line => {
    const line: Span[] = [];
    let gap = 0;
    for (const { column, columnWidth } of fitted) {
      const whole = cellOf(column, columnWidth);
      const spare = columnWidth - lineWidth(whole);
      const cell = spare < 0 ? padEnd(whole, columnWidth) : whole;
      line.push(spaces(gap + (column.isRight ? Math.max(0, spare) : 0)), ...cell);
      gap = GAP + (column.isRight ? 0 : Math.max(0, spare));
    }
    line.push(spaces(gap - GAP));
    return line;
  };
}

/** The first row that shows, with the selected one in the middle. */
export const firstShown = (selected: number, count: number, room: number): number =>
  clamp(selected - Math.floor(room / 2), 0, Math.max(0, count - room));

/** The one table behind every list. It scrolls to keep the selected row in the middle. */
export function drawTable<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  { width, height }: Size,
  { selected, sortedBy }: TableOptions = {},
): Line[] {
  const gutter = selected === undefined ? '' : ' ';
  const drawRow = lineDrawer(columns, width - gutter.length);
  const titles = drawRow(({ title }) => [title && title === sortedBy ? styled('accent', `${title}▾`) : muted(title)]);
  const header =
    (height > 2 || height > rows.length) && columns.some(({ title }) => title) ? [[gutter, ...titles]] : [];
  const room = Math.max(0, height - header.length);
  const first = firstShown(selected ?? 0, rows.length, room);
  const body = rows.slice(first, first + room).map((row, index): Line => {
    const line = drawRow((column, columnWidth) => column.cell(row, columnWidth));
    if (selected === undefined) return line;
    const steps = first + index - selected;
    return [...rowGutter(steps, width), ...(steps ? line : restyle('selected', line))];
  });
  return [...header, ...body];
}
