import type { Model } from '../../models/model.ts';
import { isSameModel } from '../../models/resolve.ts';
import type { Setup } from '../../session/events.ts';
import { countOf } from '../../text/json-values.ts';
import { isAtLeast } from '../shared/versions.ts';
import { withoutAlias } from './model-names.ts';
import type { ClientSettings } from './settings.ts';
import { SINCE } from './versions.ts';

export const SMALLEST_CAP = 100_000;
const OUTPUT_RESERVE = 20_000;
const EARLY_OUTPUT_RESERVE = 32_000;
const COMPACT_MARGIN = 13_000;
const UNITS: Record<string, number> = { k: 1e3, m: 1e6 };

export interface Sourced {
  tokens: number;
  source: string;
  isAssumed?: boolean;
}

export const numberIn = (settings: ClientSettings, variable: string): number =>
  countOf(Number(settings.variable(variable)));

export const isAutoCompactOff = (settings: ClientSettings): boolean =>
  settings.isOn('DISABLE_AUTO_COMPACT') ||
  settings.isOn('DISABLE_COMPACT') ||
  settings.get('autoCompactEnabled') === false;

/** The share of the window at which the user has it compact; null if that is not set, or is no percentage. */
export function chosenShare(settings: ClientSettings): number | null {
  const percent = Number.parseFloat(settings.variable('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'));
  return percent > 0 && percent <= 100 ? percent / 100 : null;
}

/** The variable takes `500k`, `0.5m` or `500,000`, and a small value is raised. */
function capInVariable(settings: ClientSettings): number {
  const text = settings.variable('CLAUDE_CODE_AUTO_COMPACT_WINDOW').replaceAll(',', '').toLowerCase();
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(text) ?? [];
  return Number(digits) ? Math.max(SMALLEST_CAP, Math.round(Number(digits) * (UNITS[unit] ?? 1))) : 0;
}

/** The setting takes only a number or `auto`, and any other value is dropped. A model's id beats its alias. */
function capInSettings(model: Model, settings: ClientSettings): number {
  const aliases = Object.keys(settings.merged('modelSettings')).filter((key) =>
    isSameModel(withoutAlias(key, settings), model.id),
  );
  const inLayers = (...keys: string[]) => settings.inEachLayer(keys);
  const values = [
    ...[model.id, ...aliases].flatMap((key) => inLayers('modelSettings', key, 'autoCompactWindow')),
    ...inLayers('autoCompactWindow'),
  ];
  return countOf(values.find((value) => value === 'auto' || countOf(value) >= SMALLEST_CAP));
}

/** The auto-compact window that the user has set. With auto-compact off, only the variable still applies. */
export function chosenCap(model: Model, setup: Setup, settings: ClientSettings): Sourced | null {
  const fixed = capInVariable(settings);
  if (fixed) return { tokens: fixed, source: 'CLAUDE_CODE_AUTO_COMPACT_WINDOW' };
  if (isAutoCompactOff(settings)) return null;
  if (setup.chosenWindow) return { tokens: Math.max(SMALLEST_CAP, setup.chosenWindow), source: '/autocompact' };
  const tokens = capInSettings(model, settings);
  return tokens ? { tokens, source: "the client's autoCompactWindow" } : null;
}

export function compactThreshold(window: number, setup: Setup, settings: ClientSettings): number | null {
  if (isAutoCompactOff(settings)) return null;
  const reserve =
    !setup.clientVersion || isAtLeast(setup.clientVersion, SINCE.smallCompactReserve)
      ? OUTPUT_RESERVE
      : EARLY_OUTPUT_RESERVE;
  const usable = window - Math.min(reserve, numberIn(settings, 'CLAUDE_CODE_MAX_OUTPUT_TOKENS') || reserve);
  const threshold = Math.min(usable - COMPACT_MARGIN, Math.floor(usable * (chosenShare(settings) ?? 1)));
  return threshold > 0 ? threshold : null;
}
