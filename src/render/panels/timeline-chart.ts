import type { ContextOverview } from '../../analysis/context.ts';
import { MARKS, type Mark, marksOf } from '../../analysis/timeline.ts';
import { CATEGORIES, type Category } from '../../session/categories.ts';
import type { Request } from '../../session/request.ts';
import { formatLimit, formatMoment } from '../../text/format.ts';
import { firstFitting, type Line, muted, type Size, type Span, spaces, spread, styled } from '../primitives/line.ts';
import { CATEGORY_NAMES, type Role } from '../primitives/theme.ts';
import { AXIS_WIDTH, axisFor, axisSpan } from './axis.ts';
import { columnRanges } from './growth-chart.ts';
import { type Segment, stackedBar } from './stacked-chart.ts';

const MARK_STYLES: Record<Mark, { symbol: string; role: Role; name: string }> = {
  compaction: { symbol: 'C', role: 'summary', name: 'compaction' },
  rewind: { symbol: 'R', role: 'thinking', name: 'rewind' },
  model: { symbol: 'M', role: 'mcp', name: 'model switch' },
  miss: { symbol: '!', role: 'danger', name: 'miss' },
  idle: { symbol: 'z', role: 'warning', name: 'idle' },
  prompt: { symbol: '·', role: 'prompts', name: 'prompt' },
};

export const markSpan = (mark: Mark): Span => styled(MARK_STYLES[mark].role, MARK_STYLES[mark].symbol);

function footLine({ requests }: ContextOverview, shown: readonly Mark[], width: number): Line {
  const [from = '', to = ''] = [requests[0], requests.at(-1)].map((request) => formatMoment(request?.sentAt ?? 0));
  const key = shown.flatMap((mark) => ['  ', markSpan(mark), muted(` ${MARK_STYLES[mark].name}`)]);
  return [
    spaces(AXIS_WIDTH),
    ...spread(
      firstFitting(width - AXIS_WIDTH - to.length - 1, [muted(`${from}  `), ...key], [muted(from)]),
      [muted(to)],
      width - AXIS_WIDTH,
    ),
  ];
}

/** Stands for the categories that are too small for a row of their own. */
export const OTHERS = { role: 'faint', letter: '+' } as const;

/** Each band but the top one has whole rows, so that a thin one does not come and go as those below it grow. */
function steadyBands(
  { context: { totals }, contextTokens }: Request,
  usualTop: Category,
  thin: readonly Category[],
  tokensPerRow: number,
): Segment[] {
  const isThin = (category: Category) => thin.includes(category);
  const top =
    totals[usualTop] < tokensPerRow / 2 ? CATEGORIES.reduce((a, b) => (totals[b] > totals[a] ? b : a)) : usualTop;
  const bandOf = (category: Category) => ({
    role: category,
    letter: CATEGORY_NAMES[category].letter,
    tokens: totals[category],
  });
  const below = CATEGORIES.filter((category) => category !== top);
  const others = { ...OTHERS, tokens: below.filter(isThin).reduce((sum, category) => sum + totals[category], 0) };
  let left = contextTokens;
  const bands = [others, ...below.map(bandOf)].map((band): Segment => {
    const tokens = Math.min(left, Math.round(band.tokens / tokensPerRow) * tokensPerRow);
    left -= tokens;
    return { ...band, tokens };
  });
  return [...bands, { ...bandOf(top), tokens: left }].filter(({ tokens }) => tokens);
}

/** The whole session by category, with zone lines, a row of marks, and the cursor at a request. */
export function drawTimelineChart(
  context: ContextOverview,
  { width, height }: Size,
  cursor: number | null,
  hasLetters: boolean,
): Line[] {
  const { requests } = context;
  const hasFoot = height >= 7;
  const rows = Math.max(1, height - 1 - Number(hasFoot));
  const ranges = columnRanges(requests.length, width - AXIS_WIDTH, Infinity);
  const cursorColumn = ranges.findIndex(([from, to]) => cursor !== null && cursor >= from && cursor < to);
  const peakOf = (from: number, to: number) =>
    requests.slice(from, to).reduce((most, request) => (request.contextTokens >= most.contextTokens ? request : most));
  const peaks = ranges.map(([from, to]) => peakOf(from, to));
  const scale = axisFor(Math.max(...peaks.map((request) => request.contextTokens)), rows);
  const top = scale.tokensPerRow * rows;
  const sumOf = (category: Category) => peaks.reduce((sum, { context }) => sum + context.totals[category], 0);
  const largest = CATEGORIES.reduce((a, b) => (sumOf(b) > sumOf(a) ? b : a));
  const thin = CATEGORIES.filter((own) => peaks.every(({ context }) => context.totals[own] < scale.tokensPerRow / 2));
  const barOf = (request: Request) =>
    stackedBar(steadyBands(request, largest, thin, scale.tokensPerRow), scale.tokensPerRow, hasLetters);
  const bars = peaks.map((request, column) =>
    barOf(column === cursorColumn ? (requests[cursor ?? 0] ?? request) : request),
  );

  const rowOf = (tokens: number) => (tokens < top ? Math.floor(tokens / scale.tokensPerRow) : NaN);
  const zoneLines = new Map<number, [Role, string]>([
    [rowOf(context.fadingFrom), ['warning', `fading from ${formatLimit(context.fadingFrom)} `]],
    [rowOf(context.dumbFrom), ['danger', `dumb from ${formatLimit(context.dumbFrom)} `]],
  ]);
  const chart = Array.from({ length: rows }, (_, line): Line => {
    const row = rows - 1 - line;
    const cells = bars.map((bar) => (bar[row] === ' ' ? undefined : bar[row]));
    const [role, words = ''] = zoneLines.get(row) ?? [];
    const room = cells.some(Boolean) ? cells.findIndex(Boolean) : cells.length;
    const name = [words, words.replace(/from.*/, '')].find((text) => text.length <= room) ?? '';
    const blank = (column: number) =>
      column === cursorColumn ? styled('strong', '│') : role ? styled(role, name[column] ?? '┄') : ' ';
    return [axisSpan(scale, row), ...cells.map((cell, column) => cell ?? blank(column))];
  });

  const marks = marksOf(context);
  const marked = ranges.map(([from, to], column) =>
    ranges[column - 1]?.[0] === from
      ? undefined
      : MARKS.find((mark) => marks.slice(from, to).some((own) => own.includes(mark))),
  );
  const markRow = marked.map((mark, column) =>
    column === cursorColumn ? styled('strong', '▲') : mark ? markSpan(mark) : ' ',
  );
  return [
    ...chart,
    [spaces(AXIS_WIDTH), ...markRow],
    ...(hasFoot
      ? [
          footLine(
            context,
            MARKS.filter((mark) => marked.includes(mark)),
            width,
          ),
        ]
      : []),
  ];
}
