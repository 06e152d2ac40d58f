/** Files are written by other programs and other versions of them, so no field is trusted to have its type. */
export type Fields = { readonly [key: string]: unknown };

const NO_FIELDS: Fields = {};
const NO_VALUES: readonly unknown[] = [];

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);
export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : NO_VALUES);
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
export const textsOf = (value: unknown): string[] => listOf(value).filter((entry) => typeof entry === 'string');

/** Far above any real count, and low enough that sums of counts stay exact. */
const LARGEST_COUNT = 1e10;
export const countOf = (value: unknown): number =>
  typeof value === 'number' && value > 0 && value < LARGEST_COUNT ? Math.round(value) : 0;

/** A number, or a text that holds one. NaN for anything else. */
export const numberOf = (value: unknown): number =>
  typeof value === 'number' || typeof value === 'string' ? Number(value) : Number.NaN;

const LATEST_TIME = Date.UTC(9999, 0);
const USUAL_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d\.\d{3}Z$/;
const MINUTE_LENGTH = 17;
let minute = { text: '', time: 0 };

/** Each record has a time, and most are in the minute of the one before, which need not be parsed again. */
function parseTime(text: string): number {
  if (!USUAL_TIME.test(text)) return Date.parse(text);
  const start = text.slice(0, MINUTE_LENGTH);
  if (start !== minute.text) minute = { text: start, time: Date.parse(`${start}00Z`) };
  const digit = (at: number) => text.charCodeAt(MINUTE_LENGTH + at) - 48;
  return minute.time + digit(0) * 10_000 + digit(1) * 1000 + digit(3) * 100 + digit(4) * 10 + digit(5);
}

export function timeOf(value: unknown): number | null {
  const time = parseTime(textOf(value));
  return time >= 0 && time < LATEST_TIME ? time : null;
}

/** A time in milliseconds since 1970. */
export const epochOf = (value: unknown): number | null =>
  typeof value === 'number' && value > 0 && value < LATEST_TIME ? value : null;

export function parseFields(text: string): Fields | null {
  try {
    const value: unknown = JSON.parse(text);
    return isFields(value) ? value : null;
  } catch {
    return null;
  }
}
