import type { Advice, Situation } from '../../analysis/advice/rules.ts';
import { briefAdvice, coldExtraUsd, doingOf } from '../../analysis/attention.ts';
import { isWarmState } from '../../analysis/cache/status.ts';
import { situationAt } from '../../analysis/overview.ts';
import type { Card } from '../../catalogue/board.ts';
import type { SessionRow } from '../../catalogue/session-rows.ts';
import { resolveModel } from '../../models/resolve.ts';
import { formatDollars, formatLimit, formatSize } from '../../text/format.ts';
import { projectName } from '../../text/plain-text.ts';
import { clamp } from '../primitives/layout.ts';
import { joinFitting, type Line, muted, rowGutter, type Size, spread, strong, styled } from '../primitives/line.ts';
import { type Column, firstShown, lineDrawer } from '../primitives/table.ts';
import { ZONE_ROLES } from '../primitives/theme.ts';
import { activityMark, drawActivity } from './activity.ts';
import { SEVERITY_ROLES, severityMark } from './advice.ts';
import { tightCacheState } from './cache-line.ts';
import { billCell } from './misses.ts';
import { zoneBar } from './zone-bar.ts';

/** A card with what the clock makes of it. */
export interface CardView extends Card {
  situation: Situation | null;
  advice: Pick<Advice, 'severity' | 'brief'> | undefined;
  isSelected: boolean;
}

export function viewOfCard(card: Card, now: number, isSelected = false): CardView {
  const { context, activity } = card;
  const situation = context && situationAt(context, context.opening, now, () => true);
  return { ...card, situation, advice: situation ? briefAdvice(situation, activity) : undefined, isSelected };
}

/** A column of a card's first line, and what stands below it where a card has two full lines. */
interface CardColumn extends Column<CardView> {
  below?(card: CardView, width: number): Line;
}

const WIDE_FROM = 112;
const NARROW_BELOW = 62;
const STATE_WIDTH = 15;

const titleOf = (row: SessionRow) => (row.figures ? row.title() : 'New session');

function placeOf({ row, isSelected }: CardView): Line {
  const name = projectName(row.project) || row.harness.name;
  return [isSelected ? styled('selected', name) : strong(name), ...(row.branch ? [muted(` ${row.branch}`)] : [])];
}

function nowOf({ context, activity }: CardView): Line {
  const text = doingOf(context, activity);
  return [activity.state === 'waiting' ? styled('danger', text) : activity.state === 'working' ? text : muted(text)];
}

const adviceOf = ({ advice }: CardView): Line =>
  advice ? [severityMark(advice.severity), styled(SEVERITY_ROLES[advice.severity], advice.brief)] : [];

function coldCostOf({ situation }: CardView): Line {
  const usd = situation && coldExtraUsd(situation.cache);
  if (!situation || usd === null || situation.cache.state === 'off' || situation.cache.state === 'unknown') return [];
  return [muted(`+${formatDollars(usd).replace('<', '')}${isWarmState(situation.cache.state) ? ' if cold' : ' next'}`)];
}

const barOf = ({ row: { figures }, context }: CardView, width: number, hasLetters: boolean): Line =>
  figures ? zoneBar(context ?? figures, context?.categories, width, hasLetters) : [];

const costOf = ({ row: { figures } }: CardView): Line => (figures ? billCell(figures.bill()) : []);

function columnsFor(width: number, now: number, hasLetters: boolean): CardColumn[] {
  const [isWide, isNarrow] = [width >= WIDE_FROM, width < NARROW_BELOW];
  const columns: (CardColumn | false)[] = [
    !isNarrow && {
      title: 'State',
      width: STATE_WIDTH,
      cell: ({ activity }) => drawActivity(activity, now),
      below: ({ row }) => [muted(`  ${row.figures?.model ? resolveModel(row.figures.model).name : row.harness.name}`)],
    },
    {
      title: 'Session',
      least: isWide ? 22 : 12,
      cell: (card) =>
        isNarrow
          ? [
              ...(card.activity.state === 'waiting' ? drawActivity(card.activity, now) : [activityMark(card.activity)]),
              ' ',
              ...placeOf(card),
            ]
          : placeOf(card),
      below: ({ row }) => [titleOf(row)],
    },
    isWide && { title: 'Now', least: 26, cell: nowOf, below: adviceOf },
    !isNarrow && {
      title: 'Context',
      width: clamp(Math.round(width / 6), 12, 32),
      cell: (card, cells) => barOf(card, cells, hasLetters),
      below: ({ row: { figures } }) =>
        figures
          ? [
              styled(ZONE_ROLES[figures.zone], figures.zone),
              muted(
                figures.zone === 'dumb'
                  ? ` from ${formatLimit(figures.dumbFrom)}`
                  : `, dumb at ${formatLimit(figures.dumbFrom)}`,
              ),
            ]
          : [],
    },
    {
      title: 'Size',
      width: 7,
      isRight: true,
      cell: ({ row: { figures } }) =>
        figures ? [styled(ZONE_ROLES[figures.zone], formatSize(figures.tokens, !figures.isMeasured))] : [],
    },
    {
      title: 'Cache',
      width: isWide ? 15 : 7,
      rank: 1,
      cell: ({ row: { figures } }) => (figures ? tightCacheState(figures.cacheAt(now), now) : []),
      below: coldCostOf,
    },
    !isNarrow && { title: 'Cost', width: 7, isRight: true, rank: 2, cell: costOf },
  ];
  return columns.filter((column) => column !== false);
}

export interface CardLayout {
  titles: Line;
  /** How many lines a whole card takes. */
  height: number;
  /** The most telling first, so that a card can be cut short. */
  linesOf(card: CardView): Line[];
}

export function cardLayout(width: number, now: number, hasLetters: boolean): CardLayout {
  const columns = columnsFor(width, now, hasLetters);
  const draw = lineDrawer(columns, width);
  const indented = (left: Line, right: Line) => ['  ', ...spread(left, right, width - 2)];
  const lowerLines = (card: CardView): Line[] => {
    if (width >= WIDE_FROM) return [draw((column: CardColumn, cells) => column.below?.(card, cells) ?? [])];
    if (width >= NARROW_BELOW)
      return [indented(nowOf(card), adviceOf(card)), indented([muted(titleOf(card.row))], coldCostOf(card))];
    const costs = joinFitting(width - 14, [costOf(card), coldCostOf(card)], ' ');
    return [
      [
        '  ',
        ...(card.advice && (card.activity.state === 'idle' || card.advice.severity === 'urgent')
          ? adviceOf(card)
          : nowOf(card)),
      ],
      indented(barOf(card, clamp(width - 24, 10, 24), hasLetters), costs),
    ];
  };
  return {
    titles: draw(({ title }) => [muted(title)]),
    height: width >= WIDE_FROM ? 2 : 3,
    linesOf: (card) => [draw((column, cells) => column.cell(card, cells)), ...lowerLines(card)],
  };
}

/** As many lines for each as there is room for. Where that is one, the selected card still has them all. */
export function drawCards(
  cards: readonly CardView[],
  { width, height }: Size,
  now: number,
  { hasLetters, selected }: { hasLetters: boolean; selected: number },
): Line[] {
  const layout = cardLayout(width - 1, now, hasLetters);
  const hasTitles = height > cards.length * 2 + 1 || height > 12;
  const room = height - Number(hasTitles);
  const each = clamp(Math.floor((room + 1) / cards.length), 1, layout.height + 1);
  const isSpaced = each > layout.height;
  const kept = isSpaced ? layout.height : clamp(Math.floor(room / cards.length), 1, layout.height);
  const spare = room - kept * cards.length;
  let selectedAt = 0;
  const lines: Line[] = [];
  for (const [index, card] of cards.entries()) {
    if (isSpaced && lines.length) lines.push([]);
    if (card.isSelected) selectedAt = lines.length;
    const count = card.isSelected ? kept + (spare < 0 ? layout.height : spare) : kept;
    lines.push(
      ...layout
        .linesOf(card)
        .slice(0, count)
        .map((line) => [...rowGutter(index - selected, width), ...line]),
    );
  }
  const first = firstShown(selectedAt + 1, lines.length, room);
  return [...(hasTitles ? [[' ', ...layout.titles]] : []), ...lines.slice(Math.min(first, selectedAt)).slice(0, room)];
}

/** With the titles, and a blank line between two cards. */
export const cardsHeight = (count: number, width: number): number => count * (width - 1 >= WIDE_FROM ? 3 : 4);
