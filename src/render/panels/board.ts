import type { Activity } from '../../analysis/activity.ts';
import { type Limit, limitsAt, windowStart } from '../../analysis/plan-limits.ts';
import type { Board, Card, Plan, Spender } from '../../catalogue/board.ts';
import type { SessionRow } from '../../catalogue/session-rows.ts';
import { groupBy } from '../../collections/group-by.ts';
import { sumTokens } from '../../session/ledger/entries.ts';
import { formatDollars, plural } from '../../text/format.ts';
import { projectName } from '../../text/plain-text.ts';
import {
  blankLines,
  clip,
  firstFitting,
  heading,
  joinFitting,
  type Line,
  lineWidth,
  muted,
  padEnd,
  type Size,
  spaces,
  strong,
  styled,
} from '../primitives/line.ts';
import { drawTable, type TableOptions } from '../primitives/table.ts';
import { textWidth } from '../primitives/text-width.ts';
import { CATEGORY_NAMES } from '../primitives/theme.ts';
import { type CardView, cardsHeight, drawCards, viewOfCard } from './cards.ts';
import { categoryMark } from './grid.ts';
import { drawBrand } from './header.ts';
import { drawLimitLines, drawLimitsLine } from './limits.ts';
import { sessionColumns } from './sessions.ts';

export function drawBoardHeader(board: Board | null, flag: string | undefined, width: number): Line {
  const countOf = (state: Activity['state']) =>
    board?.cards.filter(({ activity }) => activity.state === state).length ?? 0;
  const [waiting, working, idle] = [countOf('waiting'), countOf('working'), countOf('idle')];
  const brand = drawBrand(flag);
  const counts = joinFitting(width - lineWidth(brand), [
    waiting > 0 && [styled('dangerBadge', ` ${waiting} ${waiting === 1 ? 'NEEDS' : 'NEED'} YOU `)],
    [strong(!board ? 'Sessions' : board.cards.length ? `${board.cards.length} running` : 'Nothing is running')],
    width >= 56 && working > 0 && [styled('accent', `${working} working`)],
    width >= 56 && idle > 0 && [styled('good', `${idle} idle`)],
  ]);
  return [...brand, ...counts];
}

const spenderLine = ({ project, title, usd }: Spender, titleWidth: number): Line => [
  `${formatDollars(usd)} `,
  muted(projectName(project)),
  ...(titleWidth ? clip([muted(` ${title}`)], titleWidth) : []),
];

function drawSpenders(plan: Plan, limit: Limit, width: number): Line {
  const spenders = plan.spendersSince(windowStart(limit));
  const room = width - 11;
  const withTitles = (titleWidth: number) =>
    joinFitting(
      Infinity,
      spenders.map((spender) => spenderLine(spender, titleWidth)),
    );
  const fitting = [40, 28, 16].map(withTitles).find((line) => lineWidth(line) <= room);
  const line =
    fitting ??
    joinFitting(
      room,
      spenders.map((spender) => spenderLine(spender, room >= 56 ? 14 : 0)),
    );
  return spenders.length ? [muted('cost most: '), ...line] : [];
}

const LIMIT_WIDTH = 58;

/** Each account's windows, from a line for each account up to what has cost most in each window. */
function planWordings({ plans, hints }: Board, now: number, width: number): Line[][] {
  const current = plans.flatMap((plan) => {
    const limits = limitsAt(plan.readings, now);
    return limits.length ? [{ plan, limits }] : [];
  });
  const shortName = (name: string) => (width < 60 ? name.replace(/^(\S+) [A-Z]\S+/, '$1') : name);
  const nameWidth = Math.max(0, ...current.map(({ plan }) => textWidth(shortName(plan.name))));
  const nameOf = ({ name }: Plan) => shortName(name) + spaces(nameWidth - textWidth(shortName(name)));
  const indent = spaces(nameWidth + 2);
  const withSpenders = current.flatMap(({ plan, limits }) => {
    const besideWidth = width - indent.length - LIMIT_WIDTH - 2;
    if (besideWidth >= 40)
      return drawLimitLines(nameOf(plan), limits, now, indent.length + LIMIT_WIDTH).map((line, index) => [
        ...padEnd(line, width - besideWidth),
        ...drawSpenders(plan, limits[index] as Limit, besideWidth),
      ]);
    const spenders = drawSpenders(plan, limits[0] as Limit, width - indent.length);
    return drawLimitLines(nameOf(plan), limits, now, width).toSpliced(
      1,
      0,
      ...(spenders.length ? [[indent, ...spenders]] : []),
    );
  });
  const notes = hints.map((hint) => firstFitting(width, [muted(hint)], [muted(hint.replace(/: .*/, ''))]));
  const brief = current.map(({ plan, limits }) => drawLimitsLine(nameOf(plan), limits, now, width));
  return [[...withSpenders, ...notes], [...brief, ...notes], brief];
}

function drawKey(cards: readonly CardView[], width: number, hasLetters: boolean): Line {
  const sizes = groupBy(
    cards.flatMap(({ context }) => context?.categories ?? []),
    ({ id }) => id,
  )
    .map(([id, own]) => ({ id, tokens: sumTokens(own) }))
    .sort((a, b) => b.tokens - a.tokens);
  const ticks = [styled('warning', '│'), muted(' fading '), styled('danger', '│'), muted(' dumb')];
  const key = sizes.map(({ id }): Line => [categoryMark(id, hasLetters), muted(` ${CATEGORY_NAMES[id].short}`)]);
  return key.length ? [' ', ...joinFitting(width - 1, [ticks, ...key], '  ')] : [];
}

export interface BoardOptions extends Required<TableOptions> {
  /** In their order, and filtered. `selected` counts through both. */
  cards: readonly Card[];
  rows: readonly SessionRow[];
  hasLetters: boolean;
}

function recentHeading({ rows: all, unread, unreadable }: Board, shown: number, width: number): Line {
  const notes = joinFitting(width - 9, [
    [muted(shown < all.length ? `${shown} of ${all.length}` : plural(shown, 'session'))],
    unread > 0 && [muted(`reading ${unread} more`)],
    unreadable > 0 && [styled('warning', `${plural(unreadable, 'file')} could not be read`)],
  ]);
  return heading('Recent', width, notes);
}

/** Running sessions first, then the plans' limits, and the other sessions in what room is left. */
export function drawBoard(board: Board, { width, height }: Size, now: number, options: BoardOptions): Line[] {
  const { rows, selected, sortedBy, hasLetters } = options;
  const cards = options.cards.map((card, index) => viewOfCard(card, now, index === selected));
  const isInRecent = selected >= cards.length;
  const planRoom = Math.max(height >= 9 ? 1 : 0, Math.min(Math.floor(height / 3.5), height - cards.length * 3));
  const wordings = planWordings(board, now, width);
  const plans = (wordings.find((lines) => lines.length <= planRoom) ?? wordings.at(-1) ?? []).slice(
    0,
    Math.max(planRoom, 2),
  );
  const gap = blankLines(height >= 26 ? 1 : 0);
  const room = height - (plans.length && plans.length + gap.length);
  const cardRoom = Math.min(cardsHeight(cards.length, width), isInRecent ? Math.floor(room / 2) : room);
  const running = cards.length && cardRoom ? drawCards(cards, { width, height: cardRoom }, now, options) : [];
  const key =
    running.length && room - running.length >= 8 && width >= 60 ? [...gap, drawKey(cards, width, hasLetters)] : [];
  const top = [...running, ...key, ...(running.length ? gap : []), ...plans, ...(plans.length ? gap : [])];
  const tableRoom = height - top.length - 1;
  const hasRecent = board.rows.length + board.unread + board.unreadable > 0 || !board.cards.length;
  if (!hasRecent || tableRoom < (isInRecent ? 1 : 2)) return top;
  const table = drawTable(
    sessionColumns(now, false, width, sortedBy === 'Cost'),
    rows,
    { width, height: tableRoom },
    { selected: selected - cards.length, sortedBy },
  );
  return [...top, recentHeading(board, rows.length, width), ...(rows.length ? table : [])];
}
