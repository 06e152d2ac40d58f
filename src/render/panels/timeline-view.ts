import { largestGroups } from '../../analysis/breakdown.ts';
import { locatedByRequest } from '../../analysis/cache/located-misses.ts';
import { CAUSES } from '../../analysis/cache/misses.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import { requestCost } from '../../analysis/cost/bill.ts';
import { categoryChanges, idleBefore, type Mark, marksOf, type Turn, turnsByGrowth } from '../../analysis/timeline.ts';
import { resolveModel } from '../../models/resolve.ts';
import type { Request } from '../../session/request.ts';
import { formatChange, formatDollars, formatDuration, formatMoment, formatTokens } from '../../text/format.ts';
import { twoColumns } from '../primitives/layout.ts';
import {
  heading,
  joinFitting,
  type Line,
  lineWidth,
  muted,
  type Size,
  spread,
  styled,
  wrap,
} from '../primitives/line.ts';
import { fixedPanel, stackPanels } from '../primitives/stack.ts';
import { type Column, drawTable } from '../primitives/table.ts';
import { CATEGORY_NAMES } from '../primitives/theme.ts';
import { categoryMark, legendOrder } from './grid.ts';
import { drawSize } from './headline.ts';
import { drawGroup } from './largest.ts';
import { describeBreak } from './misses.ts';
import { drawTimelineChart, markSpan, OTHERS } from './timeline-chart.ts';

const TWO_COLUMNS_FROM_WIDTH = 76;

function markText(mark: Mark, request: Request, whole: ContextOverview): string {
  const miss = locatedByRequest(whole).get(request);
  const before = request.previous ?? request;
  switch (mark) {
    case 'compaction':
      return `Compacted${request.trigger && ` (${request.trigger})`}: ${request.previous ? formatTokens(before.contextTokens) : '?'} → ${formatTokens(request.contextTokens)}`;
    case 'rewind':
      return `Rewound to ${request.previous ? `request ${before.index + 1}` : 'the start'}`;
    case 'model':
      return `${resolveModel(before.model).name} → ${resolveModel(request.model).name}`;
    case 'miss':
      return miss
        ? `Missed ${formatTokens(miss.lostTokens)}${miss.extraUsd === null ? '' : `, ${formatDollars(miss.extraUsd)} extra`} (${CAUSES[miss.cause].name}: ${miss.detail}). ${describeBreak(miss)}`
        : '';
    case 'idle':
      return `Idle for ${formatDuration(idleBefore(request, whole.requests))}`;
    case 'prompt':
      return request.prompt ?? '';
  }
}

/** What a request added and what it cost; after a compaction, what was dropped. */
function drawStep(
  request: Request,
  at: ContextOverview,
  whole: ContextOverview,
  { width, height }: Size,
  hasLetters: boolean,
): Line[] {
  const usd = requestCost(request, whole.inputs);
  const growth = formatChange(request.contextTokens - (request.previous?.contextTokens ?? 0));
  const figures: Line = usd === null ? [growth] : [growth, muted(' for '), formatDollars(usd)];
  const marks = (marksOf(whole)[request.index] ?? []).flatMap((mark) =>
    wrap(markText(mark, request, whole), width - 2, mark === 'miss' ? 3 : 1).map(
      (text, line): Line => [line ? ' ' : markSpan(mark), ' ', text],
    ),
  );
  const dropped = categoryChanges(request).map(({ category, before, after }) =>
    spread(
      [categoryMark(category, hasLetters), ' ', CATEGORY_NAMES[category].name],
      [muted(`${formatTokens(before)} → ${formatTokens(after)}`), formatChange(after - before).padStart(9)],
      width,
    ),
  );
  const added = () =>
    largestGroups(at.entries.filter(({ item }) => item.since === request.index))
      .slice(0, height)
      .map((group) => drawGroup(group, width, hasLetters));
  const title = heading(
    `Request ${request.index + 1}`,
    width,
    [...figures, muted(` · ${formatMoment(request.sentAt)}`)],
    figures,
  );
  return [title, ...marks, ...(request.follows === 'compaction' ? dropped : added())].slice(0, height);
}

const TURN_COLUMNS: Column<Turn>[] = [
  { title: 'Growth', width: 7, isRight: true, cell: (turn) => [formatChange(turn.growth)] },
  { title: 'Request', width: 7, isRight: true, cell: (turn) => [muted(`#${turn.first.index + 1}`)] },
  { title: 'Prompt', cell: (turn) => [turn.first.prompt ?? muted('continued from an earlier session')] },
];

export function drawTurns(context: ContextOverview, { width, height }: Size, selected?: number): Line[] {
  return [
    heading('Turns that grew most', width),
    ...drawTable(TURN_COLUMNS, turnsByGrowth(context), { width, height: height - 1 }, { selected }),
  ];
}

/** The place, among the turns that grew most, of the one that has this request. -1 if it is far down, or there is none. */
export function grownTurnAt(context: ContextOverview, cursor: number | null): number {
  const place = turnsByGrowth(context).findIndex(
    ({ first, requests }) => cursor !== null && cursor >= first.index && cursor < first.index + requests,
  );
  return place < 50 ? place : -1;
}

/** `whole` is the session up to now, and `at` the moment under the cursor. */
export function drawTimelineView(
  whole: ContextOverview,
  at: ContextOverview,
  { width, height }: Size,
  cursor: number | null,
  hasLetters: boolean,
): Line[] {
  const request = whole.requests[cursor ?? whole.requests.length - 1];
  if (!request) return [drawSize(at, width), [muted('No request has been measured yet.')]];
  const size = drawSize(at, width);
  const key = legendOrder(at).map(
    ({ id }): Line => [categoryMark(id, hasLetters), muted(` ${CATEGORY_NAMES[id].short}`)],
  );
  key.splice(5, 0, [styled(OTHERS.role, hasLetters ? OTHERS.letter : '■'), muted(' Others')]);
  const room = width - lineWidth(size) - 3;
  const turn = grownTurnAt(whole, cursor);
  const step = (panel: Size) => drawStep(request, at, whole, panel, hasLetters);
  const turns = (panel: Size) => drawTurns(whole, panel, turn);
  const isWide = width >= TWO_COLUMNS_FROM_WIDTH;
  return stackPanels(
    [
      fixedPanel(
        1,
        room < 60 && height >= 18
          ? [size, joinFitting(width, key, '  ')]
          : [spread(size, room > 12 ? joinFitting(room, key, '  ') : [], width)],
      ),
      {
        rank: 2,
        least: Math.max(3, Math.round(height * 0.3)),
        draw: (rows) => drawTimelineChart(whole, { width, height: rows }, cursor, hasLetters),
      },
      {
        rank: 3,
        least: 3,
        most: 11,
        draw: (rows) =>
          isWide
            ? twoColumns({ width, height: rows }, Math.round(width * 0.45), step, turns)
            : step({ width, height: rows }),
      },
      !isWide && height >= 16 && { rank: 4, least: 3, most: 7, draw: (rows) => turns({ width, height: rows }) },
    ],
    height,
  );
}
