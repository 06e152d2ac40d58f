import { join } from 'node:path';
import { isSameWindow } from '../../analysis/plan-limits.ts';
import { cacheFolder, type Environment } from '../../platform/environment.ts';
import { namesIn, readFieldsIfAny, realPath } from '../../platform/files.ts';
import { writeCacheFile } from '../../platform/own-cache.ts';
import { type LimitReading, type LimitWindow, withReading } from '../../session/limit-readings.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, type Fields, fieldsOf, listOf } from '../../text/json-values.ts';
import { limitWindow } from '../shared/limit-window.ts';
import { reportFolder } from './client-report.ts';
import { configFolder } from './paths.ts';

const WINDOW_MINUTES = { five_hour: 300, seven_day: 10_080 };

/** An account is known by its data folder. */
const readingsPath = (account: Environment): string =>
  join(cacheFolder(account), 'limits', `claude-code.${digestOf(realPath(configFolder(account))).toString(36)}.json`);

export const loadLimitReadings = (account: Environment): LimitReading[] =>
  listOf(readFieldsIfAny(readingsPath(account))?.readings)
    .map(fieldsOf)
    .map(({ seenAt, windows }) => ({
      seenAt: countOf(Number(seenAt) / 1000) * 1000,
      windows: listOf(windows)
        .map(fieldsOf)
        .flatMap(({ windowMinutes, usedPercent, resetsAt }) =>
          limitWindow(windowMinutes, usedPercent, Number(resetsAt) / 1000),
        ),
    }));

const hasRisen = (windows: readonly LimitWindow[], { windows: before }: LimitReading) =>
  windows.some((window) => before.some((own) => isSameWindow(own, window) && own.usedPercent < window.usedPercent));

/**
 * Keeps what the status line was told, and returns the account's readings. An idle session goes on repeating the
 * figures of its last response, so they are dated by that, and do not replace another session's later ones.
 */
export function saveLimitReading(input: Fields, account: Environment, answeredAt: number, now: number): LimitReading[] {
  const readings = loadLimitReadings(account);
  const windows = Object.entries(WINDOW_MINUTES).flatMap(([name, minutes]) => {
    const { used_percentage, resets_at } = fieldsOf(fieldsOf(input.rate_limits)[name]);
    return limitWindow(minutes, used_percentage, resets_at);
  });
  const latest = readings.at(-1);
  const isKnown = readings.some((reading) => JSON.stringify(reading.windows) === JSON.stringify(windows));
  // A subagent's responses raise the figures too, and are not in the session's own transcript.
  const isFromSubagent = latest && latest.seenAt >= answeredAt && !isKnown && hasRisen(windows, latest);
  const seenAt = Math.floor((isFromSubagent ? now : Math.min(answeredAt, now)) / 1000) * 1000;
  if (!windows.length || seenAt < (latest?.seenAt ?? 0) || (isKnown && seenAt === latest?.seenAt)) return readings;
  const kept = withReading(readings, { seenAt, windows });
  writeCacheFile(readingsPath(account), JSON.stringify({ readings: kept }));
  return kept;
}

export const limitsHint = (account: Environment): string =>
  namesIn(reportFolder(account)).length
    ? 'No plan limits: Claude Code has told its status line of none, as with an API key.'
    : 'For plan limits, run "ctxtop setup": Claude Code tells them only to its status line.';
