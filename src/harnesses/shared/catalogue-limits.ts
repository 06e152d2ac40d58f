import type { Limits } from '../../analysis/policy.ts';
import type { Prices } from '../../models/model.ts';
import { pricesFrom } from '../../models/prices.ts';
import { resolveModel } from '../../models/resolve.ts';
import { orElse, readText, stampOf } from '../../platform/files.ts';
import type { WindowEvidence } from '../../session/request.ts';
import { parseCommentedJson } from '../../text/commented-json.ts';
import { type Fields, fieldsOf } from '../../text/json-values.ts';
import { GITHUB } from './provider-usage.ts';

/** What a client's own files say of a model. */
export interface ListedWindow {
  window: number;
  source: string;
}

/** For a model that nobody lists, the usual sizes. */
const USUAL_WINDOWS = [128_000, 200_000, 262_144, 400_000, 1_048_576];

/** The user's override, or what the client says, or else a guess that the session's usage does not contradict. */
export function windowFrom(
  { setup, modelPeak }: WindowEvidence,
  override: number | undefined,
  listed: ListedWindow | null,
  guess = guessedWindow(setup.model, setup.provider),
): Omit<Limits, 'compactAt'> {
  const limits = (window: number, windowSource: string, isAssumed = false) => ({
    window,
    modelWindow: window,
    windowSource,
    isAssumed,
  });
  if (override) return limits(override, 'your override');
  if (listed) return limits(listed.window, listed.source);
  if (guess && guess >= modelPeak) return limits(guess, "assumed: the client's files do not say", true);
  const sizes = [resolveModel(setup.model ?? '').window ?? 0, ...USUAL_WINDOWS].filter(Boolean);
  return limits(sizes.find((size) => size >= modelPeak) ?? modelPeak, 'assumed from usage', true);
}

/** GitHub's service gives models less room than their vendors do, by an amount that varies. */
const GITHUB_WINDOW = 200_000;

/** Clients other than Claude Code give Claude 4.6 its larger window without being asked. */
export function guessedWindow(model: string | null, provider?: string): number | null {
  const { id, window, extendedWindow } = resolveModel(model ?? '');
  if (provider === GITHUB) return window && Math.min(window, GITHUB_WINDOW);
  return (id.endsWith('-4-6') && extendedWindow) || window;
}

/** Null where it is free, or a subscription pays for it. A missing price for the cache means that there is no discount. */
export function cataloguePrices({ input, output, cacheRead, cacheWrite }: Fields): Prices | null {
  const isPrice = (value: unknown): value is number => typeof value === 'number' && value > 0 && value < 1e6;
  if (!isPrice(input) || !isPrice(output)) return null;
  const write = isPrice(cacheWrite) ? cacheWrite : input;
  const read = isPrice(cacheRead) ? cacheRead : input;
  return pricesFrom({ input, output, cacheRead: read, cacheWrite: write, cacheWrite5m: write });
}

const parsed = new Map<string, { stamp: string; fields: Fields }>();
const LIMIT_MEBIBYTES = 32;

/** A catalogue can be megabytes long, and the live view asks at each change, so it is parsed only when it changes. */
export function clientFile(path: string): Fields {
  const [known, stamp] = [parsed.get(path), stampOf([path])];
  if (known?.stamp === stamp) return known.fields;
  const fields = fieldsOf(stamp && orElse(() => parseCommentedJson(readText(path, LIMIT_MEBIBYTES)), null));
  parsed.set(path, { stamp, fields });
  return fields;
}
