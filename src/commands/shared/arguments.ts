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

const HOURS: Record<string, number> = { h: 1, d: 24, w: 168 };

/** A date alone is the start of that day here, since history goes by local days. */
function parseSince(text: string): number | null {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?(h|d|w)(?:ours?|ays?|eeks?)?$/.exec(text.toLowerCase()) ?? [];
  return count
    ? Date.now() - Number(count) * (HOURS[unit] ?? 0) * 3_600_000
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

export const sinceArgument = argument(parseSince, 'a span such as 12h, 7d or 4w, or a date such as 2027-01-01');
