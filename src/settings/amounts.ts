import type { Threshold } from '../analysis/preferences.ts';

const UNITS: Record<string, number> = { '': 1, k: 1e3, m: 1e6 };

/** Reads 200000, 200,000, 200_000, 200k or 1.5M. A decimal comma is refused, not guessed at. */
export function parseTokens(value: string | number): number | null {
  const match = /^(\d{1,3}(?:[,_ ]\d{3})+|\d+)(?:(\.\d+)?\s*([km]))?$/i.exec(String(value).trim());
  if (!match) return null;
  const [, whole = '', fraction = '', unit = ''] = match;
  const tokens = Math.round(Number(whole.replace(/\D/g, '') + fraction) * (UNITS[unit.toLowerCase()] ?? 1));
  return Number.isSafeInteger(tokens) ? tokens : null;
}

/** A bare 40 or 200 is far likelier a slip for 40% or 200k than a real size. */
const SMALLEST_SIZE = 1000;

export function parseSize(value: string | number): number | null {
  const tokens = parseTokens(value);
  return tokens !== null && tokens >= SMALLEST_SIZE ? tokens : null;
}

export function parseThreshold(value: string | number): Threshold | null {
  const percent = Number(/^(\d+(?:\.\d+)?)\s*%$/.exec(String(value).trim())?.[1]);
  if (percent > 0 && percent <= 100) return { share: percent / 100 };
  const tokens = parseSize(value);
  return tokens === null ? null : { tokens };
}

export const SIZE_HINT = 'a token count of 1000 or more, such as 200k';
export const THRESHOLD_HINT = 'a share such as 40%, or a token count such as 150k';
