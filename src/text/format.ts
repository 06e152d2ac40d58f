/** 950, 13.8k, 212.0k, 1.05M. */
export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(Math.round(tokens));
  return tokens < 999_950
    ? `${(tokens / 1000).toFixed(1)}k`
    : `${(tokens / 1e6).toFixed(tokens < 99_995_000 ? 2 : 0)}M`;
}

/** For round figures such as windows and thresholds: 400k, 1.2M. */
export const formatLimit = (tokens: number): string => formatTokens(tokens).replace(/(\.0+|(?<=\.\d)0)(?=[kM])/, '');

/** For figures that rest on assumptions: 170k. */
export const formatRough = (tokens: number): string =>
  formatLimit(tokens < 1000 ? tokens : Math.round(tokens / 1000) * 1000);

export const formatSize = (tokens: number, isEstimate: boolean): string =>
  (isEstimate ? '~' : '') + formatTokens(tokens);

export const formatChange = (tokens: number): string => (tokens < 0 ? '−' : '+') + formatTokens(Math.abs(tokens));

export function formatShare(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  // A hit ratio of 99.7% must not read as perfect.
  return `${share < 1 ? Math.min(99, Math.round(share * 100)) : Math.round(share * 100)}%`;
}

export function formatDollars(usd: number): string {
  if (usd > 0 && usd < 0.005) return '<$0.01';
  return `$${usd.toFixed(usd < 1000 ? 2 : 0)}`;
}

/** 45s, 12m, 3h 5m, 2d 4h. Rounds down. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit)) as [
    number,
    number,
    number,
  ];
  if (days) return hours % 24 && days < 10 ? `${days}d ${hours % 24}h` : `${days}d`;
  if (hours) return minutes % 60 ? `${hours}h ${minutes % 60}m` : `${hours}h`;
  return minutes ? `${minutes}m` : `${seconds}s`;
}

/** For screens that are redrawn only now and then, where seconds would be wrong. */
export const formatMinutes = (milliseconds: number): string =>
  milliseconds < 60_000 ? '<1m' : formatDuration(milliseconds);

export function formatCountdown(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : nouns}`;

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const twoDigits = (value: number) => String(value).padStart(2, '0');

/** Jan 4 09:30, in local time. */
export function formatMoment(time: number): string {
  const date = new Date(time);
  return `${MONTHS[date.getMonth()]} ${date.getDate()} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** a, b, c and 2 more. */
export const listSome = (names: readonly string[], most: number): string =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');

/** A name as it stands inside a sentence. An abbreviation keeps its capitals. */
export const inSentence = (name: string): string => name.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** In its largest unit only, such as 3h. */
export const formatRoughDuration = (milliseconds: number): string => formatMinutes(milliseconds).replace(/ .*/, '');

/** As JSON gives a time. */
export const isoTime = (time: number | null): string | null => (time === null ? null : new Date(time).toISOString());
