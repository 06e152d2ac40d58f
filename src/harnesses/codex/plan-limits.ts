import type { LimitReading } from '../../session/limit-readings.ts';
import { type Fields, fieldsOf } from '../../text/json-values.ts';
import { limitWindow } from '../shared/limit-window.ts';

/** Null where it has no window, or is the allowance of one model and not the plan's. */
export function limitReadingIn(limits: Fields, seenAt: number): LimitReading | null {
  const windows = [limits.primary, limits.secondary].map(fieldsOf).flatMap((window) => {
    const { window_minutes, used_percent, resets_at, resets_in_seconds: left } = window;
    // Early clients gave the time that was left.
    return limitWindow(window_minutes, used_percent, typeof left === 'number' ? seenAt / 1000 + left : resets_at);
  });
  return windows.length && (limits.limit_id ?? 'codex') === 'codex' ? { seenAt, windows } : null;
}
