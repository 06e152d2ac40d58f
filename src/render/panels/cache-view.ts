import { type LocatedMiss, remedyOf } from '../../analysis/cache/located-misses.ts';
import { missPatternOf } from '../../analysis/cache/miss-pattern.ts';
import { isPlain, type Miss, missesByRequest } from '../../analysis/cache/misses.ts';
import { type PrefixLayer, prefixLayers } from '../../analysis/cache/prefix-layers.ts';
import { reasoningResendsOf } from '../../analysis/cache/reasoning-resends.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import type { Overview } from '../../analysis/overview.ts';
import type { Request } from '../../session/request.ts';
import { capitalised, formatDuration, formatSize, formatTokens, plural } from '../../text/format.ts';
import { twoColumns } from '../primitives/layout.ts';
import { heading, type Line, muted, prose, type Size, spaces, styled, wrap } from '../primitives/line.ts';
import { fixedPanel, stackPanels } from '../primitives/stack.ts';
import { type Column, drawTable, type TableOptions } from '../primitives/table.ts';
import { CATEGORY_NAMES } from '../primitives/theme.ts';
import { AXIS_WIDTH, axisFor, axisSpan } from './axis.ts';
import { drawBreakGrid } from './break-grid.ts';
import { drawCacheLine } from './cache-line.ts';
import { categoryMark } from './grid.ts';
import { columnRanges } from './growth-chart.ts';
import { describeBreak, missColumns, missesHeading } from './misses.ts';
import { drawOptions } from './options.ts';
import { type Segment, segmentedBar, stackedBar } from './stacked-chart.ts';

export interface CacheViewOptions extends TableOptions {
  hasLetters: boolean;
  misses: readonly LocatedMiss[];
  /** Config edits that have yet to reach the prefix. */
  pending: Line[];
  advice: Line[];
}

const TWO_COLUMNS_FROM_WIDTH = 110;

function drawLayers({ context, now }: Overview, width: number, hasLetters: boolean): Line[] {
  const layers = prefixLayers(context);
  const columns: Column<PrefixLayer>[] = [
    { title: '', width: 14, cell: (layer) => [categoryMark(layer.category, hasLetters), ' ', layer.name] },
    { title: 'Size', width: 7, isRight: true, cell: (layer) => [formatSize(layer.tokens, true)] },
    { title: 'Unchanged for', width: 13, isRight: true, cell: (layer) => [plural(layer.stableFor, 'request')] },
    {
      title: 'Last change',
      rank: 1,
      cell: ({ change }) =>
        change ? [`${formatDuration(now - change.time)} ago `, muted(change.reason)] : [muted('none')],
    },
  ];
  const segments = layers.map(({ category, tokens }) => ({
    role: category,
    letter: CATEGORY_NAMES[category].letter,
    tokens,
  }));
  return [
    heading('Cached parts', width, [muted('a change loses that part and all below it')], []),
    ...drawTable(columns, layers, { width, height: 5 }),
    segmentedBar(segments, width, hasLetters),
  ];
}

const segmentsOf = ({ contextTokens, cacheReadTokens, cacheWriteTokens }: Request): Segment[] => [
  { role: 'good', letter: 'r', tokens: cacheReadTokens },
  { role: 'warning', letter: 'w', tokens: cacheWriteTokens },
  { role: 'thinking', letter: 'u', tokens: Math.max(0, contextTokens - cacheReadTokens - cacheWriteTokens) },
];

function drawStrip(
  context: ContextOverview,
  { width, height }: Size,
  hasLetters: boolean,
  chosen: Miss | undefined,
): Line[] {
  const { requests } = context;
  const misses = missesByRequest(context);
  // A column that stands for several requests shows the one that missed the most.
  const weight = (request: Request) =>
    request === chosen?.request ? Infinity : (misses.get(request)?.lostTokens ?? 0);
  const shown = columnRanges(requests.length, width - AXIS_WIDTH).map(([from, to]) =>
    requests.slice(from, to).reduce((most, request) => (weight(request) >= weight(most) ? request : most)),
  );
  const rows = height - 2;
  const axis = axisFor(Math.max(...shown.map((request) => request.contextTokens)), rows);
  const bars = shown.map((request) => stackedBar(segmentsOf(request), axis.tokensPerRow, hasLetters));
  const last = requests.at(-1);
  const key = (withSizes: boolean) =>
    (last ? segmentsOf(last) : []).flatMap(({ role, letter, tokens }, index) => [
      styled(role, hasLetters ? letter : '■'),
      muted(` ${['read', 'written', 'uncached'][index]} `),
      withSizes ? `${formatTokens(tokens)}  ` : '',
    ]);
  const mark = (request: Request, column: number) =>
    misses.has(request) && shown[column - 1] !== request
      ? styled(request === chosen?.request ? 'accent' : 'danger', '▲')
      : ' ';
  return [
    heading('Requests', width, [...key(true), muted('in the last one')], key(false), []),
    ...Array.from({ length: rows }, (_, line) => [
      axisSpan(axis, rows - 1 - line),
      ...bars.map((bar) => bar[rows - 1 - line] ?? ' '),
    ]),
    [spaces(AXIS_WIDTH), ...shown.map(mark)],
  ];
}

/** As many of the sentences about a miss as fit, the most telling first. */
function drawMissNotes(miss: LocatedMiss, context: ContextOverview, width: number, mostLines: number): Line[] {
  const isDetailCut = width < 64 + miss.detail.length;
  const sentences = [
    isDetailCut && `${capitalised(miss.detail)}.`,
    describeBreak(miss),
    !isPlain(miss.cause) && missPatternOf(context),
    remedyOf(miss),
  ].filter(Boolean);
  while (sentences.length > 1 && wrap(sentences.join(' '), width - 1).length > mostLines) sentences.pop();
  return prose(sentences.join(' '), width - 1, mostLines).map((line) => [' ', ...line]);
}

export function drawCacheView(overview: Overview, { width, height }: Size, options: CacheViewOptions): Line[] {
  const { misses, hasLetters } = options;
  const chosen = misses[options.selected ?? 0];
  const remedy = (mostLines: number) => (chosen ? drawMissNotes(chosen, overview.context, width, mostLines) : []);
  const layers = (size: Size) => drawLayers(overview, size.width, hasLetters);
  const optionsPanel = (size: Size) => drawOptions(overview, size);
  const strip = (size: Size) => drawStrip(overview.context, size, hasLetters, chosen);
  const size = { width, height };
  const isWide = width >= TWO_COLUMNS_FROM_WIDTH;
  const drawMisses = (rows: number): Line[] => {
    const notes = remedy(Math.min(4, rows - 1 - Math.min(misses.length, Math.ceil((rows - 1) / 2))));
    const table = misses.length
      ? drawTable(missColumns(width), misses, { width, height: rows - 1 - notes.length }, options)
      : [];
    return [missesHeading(misses, width), ...table, ...notes];
  };
  const missRows = misses.length ? misses.length + 2 + remedy(4).length : 1;
  return stackPanels(
    [
      fixedPanel(1, [drawCacheLine(overview, width), ...options.pending], options.pending.length ? 3 : 1),
      isWide
        ? fixedPanel(3, twoColumns(size, width < 140 ? 57 : 67, layers, optionsPanel), 6)
        : fixedPanel(6, layers(size), 6),
      !isWide && { ...fixedPanel(3, optionsPanel(size), 7), draw: (rows) => optionsPanel({ width, height: rows }) },
      overview.context.requests.length > 0 && {
        rank: 7,
        least: 4,
        draw: (rows) =>
          chosen && isWide
            ? twoColumns({ width, height: rows }, Math.round(width * 0.4), strip, (own) =>
                drawBreakGrid(chosen, own, hasLetters),
              )
            : strip({ width, height: rows }),
      },
      chosen !== undefined &&
        !isWide && {
          rank: 5,
          least: 2,
          most: 5,
          draw: (rows) => drawBreakGrid(chosen, { width, height: rows }, hasLetters),
        },
      { rank: 4, least: Math.min(3, missRows), most: missRows, draw: drawMisses },
      fixedPanel(8, prose(reasoningResendsOf(overview.context) ?? '', width, 2)),
      fixedPanel(2, options.advice, height < 16 ? 1 : options.advice.length),
    ],
    height,
  );
}
