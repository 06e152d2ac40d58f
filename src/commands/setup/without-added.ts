import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, isFields, listOf } from '../../text/json-values.ts';
import type { Step } from './record.ts';

function subtract(now: unknown, before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(now, after)) return before;
  const isIn = (list: unknown, value: unknown) => listOf(list).some((other) => isDeepStrictEqual(other, value));
  if (Array.isArray(now)) return now.filter((value) => !isIn(after, value) || isIn(before, value));
  if (!isFields(now) || !isFields(after)) return now;
  const entries = Object.entries(now).map(([key, value]) => [
    key,
    key in after ? subtract(value, fieldsOf(before)[key], after[key]) : value,
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** A list or an object that the user has changed since, less what a step added to it. The same text if nothing is left to take. */
export function withoutAdded(now: string | null, { before, after }: Step): string | null {
  if (now === null) return null;
  const value: unknown = JSON.parse(now);
  const rest = subtract(value, before === null ? undefined : JSON.parse(before), JSON.parse(after));
  return isDeepStrictEqual(rest, value) ? now : (JSON.stringify(rest) ?? null);
}
