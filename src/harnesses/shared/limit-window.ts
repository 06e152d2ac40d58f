import type { LimitWindow } from '../../session/limit-readings.ts';
import { countOf } from '../../text/json-values.ts';

/** None unless the client has given a length and a use. A reset is in seconds since 1970. */
export function limitWindow(minutes: unknown, percent: unknown, resetSeconds: unknown): LimitWindow[] {
  const windowMinutes = countOf(minutes);
  if (!windowMinutes || typeof percent !== 'number' || !(percent >= 0 && percent < 1000)) return [];
  return [{ windowMinutes, usedPercent: percent, resetsAt: countOf(resetSeconds) * 1000 || null }];
}
