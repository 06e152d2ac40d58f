import { type Limit, windowName } from '../../analysis/plan-limits.ts';
import { formatMinutes } from '../../text/format.ts';
import {
  firstFitting,
  joinFitting,
  type Line,
  muted,
  type Span,
  spaces,
  spanText,
  strong,
  styled,
} from '../primitives/line.ts';
import { textWidth } from '../primitives/text-width.ts';
import type { Role } from '../primitives/theme.ts';
import { bar } from './legend.ts';

const [WARNING_PERCENT, DANGER_PERCENT] = [75, 90];

const roleOf = ({ usedPercent, reachedAt }: Limit): Role =>
  usedPercent >= DANGER_PERCENT ? 'danger' : usedPercent >= WARNING_PERCENT || reachedAt !== null ? 'warning' : 'good';

export const pressingFirst = (limits: readonly Limit[]): Limit[] =>
  limits.toSorted((a, b) => (a.reachedAt ?? Infinity) - (b.reachedAt ?? Infinity) || b.usedPercent - a.usedPercent);

const percentOf = (limit: Limit): Span => styled(roleOf(limit), `${Math.floor(limit.usedPercent)}%`);
const paceOf = ({ reachedAt }: Limit, now: number, words: string): Line =>
  reachedAt === null ? [] : [styled('warning', `${words} ~${formatMinutes(reachedAt - now)}`)];
const ageOf = ({ isStale, seenAt }: Limit, now: number): Line =>
  isStale ? [muted(` (seen ${formatMinutes(now - seenAt)} ago)`)] : [];
const resetOf = ({ resetsAt }: Limit, now: number, words: string): Line =>
  resetsAt === null ? [] : [muted(`${words}${formatMinutes(resetsAt - now)}`)];

/** For a status line or a narrow pane. */
export const briefLimit = (limit: Limit, now: number, resets = ' resets '): Line => [
  muted(`${windowName(limit)} `),
  percentOf(limit),
  ...resetOf(limit, now, resets),
  ...paceOf(limit, now, ' full in'),
  ...ageOf(limit, now),
];

function limitBar(limit: Limit, cells: number): Line {
  const used = bar(Math.min(1, limit.usedPercent / 100), cells);
  return [styled(roleOf(limit), used), styled('faint', '─'.repeat(cells - used.length))];
}

/** A line for one window, in the longest wording that fits. */
export function drawLimit(limit: Limit, now: number, width: number): Line {
  const withBar = (cells: number, pace: string): Line => [
    muted(windowName(limit).padEnd(5)),
    ...limitBar(limit, cells),
    spaces(4 - spanText(percentOf(limit)).length + 1),
    percentOf(limit),
    ...resetOf(limit, now, ' used, resets in '),
    ...paceOf(limit, now, pace),
    ...ageOf(limit, now),
  ];
  return firstFitting(
    width,
    withBar(width >= 56 ? 14 : 6, ', but at this pace full in'),
    withBar(width >= 56 ? 14 : 6, ', full in'),
    briefLimit(limit, now),
  );
}

/** A line for each window, under one name. */
export const drawLimitLines = (name: string, limits: readonly Limit[], now: number, width: number): Line[] =>
  limits.map((limit, index) => [
    index ? spaces(textWidth(name)) : strong(name),
    '  ',
    ...drawLimit(limit, now, width - textWidth(name) - 2),
  ]);

/** All the windows on one line, or as many as fit, the most pressing first. */
export function drawLimitsLine(name: string, limits: readonly Limit[], now: number, width: number): Line {
  const room = width - textWidth(name) - 2;
  const all = (draw: (limit: Limit) => Line) => joinFitting(Infinity, limits.map(draw));
  const short = (limit: Limit) => [muted(`${windowName(limit)} `), percentOf(limit)];
  const [first, ...others] = pressingFirst(limits);
  const worded = (limit: Limit) => briefLimit(limit, now, ' used, resets in ');
  const paced = (limit: Limit) => [...short(limit), ...paceOf(limit, now, ' full in'), ...ageOf(limit, now)];
  return [
    strong(name),
    '  ',
    ...firstFitting(
      room,
      all((limit) => [muted(`${windowName(limit)} `), ...limitBar(limit, 8), ' ', ...worded(limit).slice(1)]),
      all(worded),
      all((limit) => briefLimit(limit, now)),
      joinFitting(room, [
        first ? firstFitting(room, briefLimit(first, now), paced(first)) : null,
        ...others.map(short),
      ]),
    ),
  ];
}
