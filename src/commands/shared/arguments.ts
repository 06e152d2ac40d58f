import { InvalidArgumentError } from 'commander';
import type { Prices } from '../../models/model.ts';
import { pricesFrom } from '../../models/prices.ts';
import { parseSize, parseThreshold, parseTokens, SIZE_HINT, THRESHOLD_HINT } from '../../settings/amounts.ts';

function argument<T>(parse: (text: string) => T | null, hint: string): (text: string) => T {
  return (text) => {
    const value = parse(text);
    if (value === null) throw new InvalidArgumentError(`It must be ${hint}.`);
    return value;
  };
}

function parseTime(text: string): number | null {
  const day = /^\d{4}-\d\d-\d\d(?=$|[T ]\d\d:\d\d)/.exec(text)?.[0];
  const time = Date.parse(text);
  // Date.parse would roll 30 February over into March.
  return day && time >= 0 && new Date(day).toISOString().startsWith(day) ? time : null;
}

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 1440, w: 10_080 };
const SPAN = /^(\d+(?:\.\d+)?) ?(m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)$/;

/** A day starts at midnight here, since history goes by local days. */
export function parseSince(text: string, now = Date.now()): number | null {
  const daysBack = ['today', 'yesterday'].indexOf(text.toLowerCase());
  const date = new Date(now);
  if (daysBack >= 0) return new Date(date.getFullYear(), date.getMonth(), date.getDate() - daysBack).getTime();
  // 3M may well mean months.
  const [, count, unit = ''] = (!text.endsWith('M') && SPAN.exec(text.toLowerCase())) || [];
  return count
    ? now - Number(count) * (MINUTES[unit.charAt(0)] ?? 0) * 60_000
    : parseTime(text.length === 10 ? `${text}T00:00` : text);
}

function parsePrices(text: string): Prices | null {
  if (!/^\d+(\.\d+)?(,\d+(\.\d+)?){1,2}$/.test(text)) return null;
  const [input = 0, output = 0, cacheRead] = text.split(',').map(Number);
  return pricesFrom({ input, output, cacheRead });
}

export const sizeArgument = argument(parseSize, SIZE_HINT);
export const thresholdArgument = argument(parseThreshold, THRESHOLD_HINT);
export const countArgument = argument(
  (text) => (/^[1-9]\d*$/.test(text) ? Number(text) : null),
  'a whole number from 1',
);
export const timeArgument = argument(parseTime, 'an ISO time such as 2027-01-04T09:30:00Z');
export const pricesArgument = argument(
  parsePrices,
  'dollars per million tokens as INPUT,OUTPUT or INPUT,OUTPUT,CACHE-READ',
);

export const budgetArgument = argument(parseTokens, 'a token count such as 8000 or 8k');

export const sinceArgument = argument(
  parseSince,
  'today, yesterday, a span such as 30m, 12h, 7d or 4w, or a date such as 2027-01-01',
);
