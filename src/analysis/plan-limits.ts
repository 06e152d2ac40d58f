import type { LimitReading, LimitWindow } from '../session/limit-readings.ts';
import { formatDuration } from '../text/format.ts';

export interface Limit extends LimitWindow {
  seenAt: number;
  /** Old enough that use elsewhere may have changed it. */
  isStale: boolean;
  /** When the recent pace would use it up, if that is before the reset. */
  reachedAt: number | null;
}

const [MINUTE, HOUR] = [60_000, 3_600_000];
const STALE_MS = 10 * MINUTE;
/** The provider's reset time wavers by seconds. */
const SAME_RESET_MS = 5 * MINUTE;
/** Readings are in whole percent, so a smaller rise shows no pace. */
const LEAST_RISE = 3;

/** A pace for a window of days must take in a night, or an afternoon's work would be read as going on for ever. */
const paceSpans = ({ windowMinutes }: LimitWindow) =>
  windowMinutes < 1440
    ? { least: 15 * MINUTE, most: 75 * MINUTE, lasts: STALE_MS }
    : { least: 24 * HOUR, most: 72 * HOUR, lasts: 6 * HOUR };

export const isSameWindow = (a: LimitWindow, b: LimitWindow): boolean =>
  a.windowMinutes === b.windowMinutes && Math.abs((a.resetsAt ?? 0) - (b.resetsAt ?? 0)) < SAME_RESET_MS;

function reachedAt(window: LimitWindow, seenAt: number, readings: readonly LimitReading[], now: number) {
  const { least, most, lasts } = paceSpans(window);
  const [first] = readings.flatMap((reading) => {
    const own = seenAt - reading.seenAt <= most && reading.windows.find((other) => isSameWindow(other, window));
    return own ? [{ span: seenAt - reading.seenAt, rise: window.usedPercent - own.usedPercent }] : [];
  });
  if (!first || first.span < least || first.rise < LEAST_RISE || now - seenAt > lasts || window.usedPercent >= 100)
    return null;
  // Nothing was used since the reading, as far as is known, so what is left counts from now.
  const time = now + ((100 - window.usedPercent) * (first.span + now - seenAt)) / first.rise;
  return time < (window.resetsAt ?? 0) ? Math.round(time) : null;
}

/** By the latest reading up to `now`, the shortest window first. One that is past its reset is left out. */
export function limitsAt(readings: readonly LimitReading[], now: number): Limit[] {
  const known = readings.filter((reading) => reading.seenAt <= now);
  const { seenAt = 0, windows = [] } = known.at(-1) ?? {};
  return windows
    .filter(({ resetsAt, windowMinutes }) => now < (resetsAt ?? seenAt + windowMinutes * MINUTE))
    .map((window) => ({
      ...window,
      seenAt,
      isStale: now - seenAt >= STALE_MS,
      reachedAt: reachedAt(window, seenAt, known, now),
    }))
    .sort((a, b) => a.windowMinutes - b.windowMinutes);
}

export const windowStart = ({ resetsAt, seenAt, windowMinutes }: Limit): number =>
  (resetsAt ?? seenAt) - windowMinutes * MINUTE;

/** 5h, week, 30d. Older clients give a minute less than the round figure. */
export function windowName({ windowMinutes }: LimitWindow): string {
  const minutes = windowMinutes < 60 ? windowMinutes : Math.round(windowMinutes / 10) * 10;
  return minutes === 10_080 ? 'week' : formatDuration(minutes * MINUTE);
}
