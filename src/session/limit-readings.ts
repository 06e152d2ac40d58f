/** One of a plan's allowances, such as that for five hours. */
export interface LimitWindow {
  windowMinutes: number;
  usedPercent: number;
  resetsAt: number | null;
}

/** All of an account's windows, as the provider gave them with one response. */
export interface LimitReading {
  seenAt: number;
  windows: LimitWindow[];
}

const [MINUTE, HOUR] = [60_000, 3_600_000];
const SHORT_PERIOD = 5 * MINUTE;
/** A pace needs a reading every few minutes of the last hour, and a few a day before that. */
const KEPT = [
  { youngerThan: 75 * MINUTE, every: SHORT_PERIOD },
  { youngerThan: 72 * HOUR, every: 6 * HOUR },
];

const periodOf = (time: number, every = SHORT_PERIOD) => Math.floor(time / every);

/** The oldest first, thinned to the first of each period and the latest, so that a list stays short. */
export function thinned(readings: readonly LimitReading[]): LimitReading[] {
  const sorted = readings.toSorted((a, b) => a.seenAt - b.seenAt);
  const latest = sorted.at(-1)?.seenAt ?? 0;
  return sorted.filter(({ seenAt }, index) => {
    const every = KEPT.find(({ youngerThan }) => latest - seenAt < youngerThan)?.every;
    return (
      index === sorted.length - 1 ||
      (every && periodOf(seenAt, every) !== periodOf(sorted[index - 1]?.seenAt ?? -Infinity, every))
    );
  });
}

export function withReading(readings: readonly LimitReading[], reading: LimitReading): LimitReading[] {
  const [before, last] = readings.slice(-2);
  // Most come seconds after the last, and only take its place.
  const isSamePeriod =
    before && last && last.seenAt <= reading.seenAt && periodOf(before.seenAt) === periodOf(reading.seenAt);
  return isSamePeriod ? readings.with(-1, reading) : thinned([...readings, reading]);
}
