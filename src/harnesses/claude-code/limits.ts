import type { Limits } from '../../analysis/policy.ts';
import type { Model } from '../../models/model.ts';
import { isSameModel, resolveModel } from '../../models/resolve.ts';
import { TABLE_DATE } from '../../models/table.ts';
import type { Setup } from '../../session/events.ts';
import type { WindowEvidence } from '../../session/request.ts';
import { countOf, textOf } from '../../text/json-values.ts';
import { isAtLeast } from '../shared/versions.ts';
import type { ClientReport } from './client-report.ts';
import type { ClientSettings } from './settings.ts';
import { SINCE } from './versions.ts';

const STANDARD_WINDOW = 200_000;
export const LONG_WINDOW = 1_000_000;
const DEFAULT_CAP = 400_000;
const SMALLEST_CAP = 100_000;
const OUTPUT_RESERVE = 20_000;
const EARLY_OUTPUT_RESERVE = 32_000;
const COMPACT_MARGIN = 13_000;

interface Sourced {
  tokens: number;
  source: string;
  isAssumed?: boolean;
}

const numberIn = (settings: ClientSettings, variable: string) => countOf(Number(settings.variable(variable)));

/** Clients that do not record the model they asked for leave only the settings to show a `[1m]`. */
function asksForLongWindow(model: Model, setup: Setup, settings: ClientSettings): boolean {
  if (!model.extendedWindow || isAtLeast(setup.clientVersion, SINCE.recordsPrompt)) return false;
  const asked = settings.variable('ANTHROPIC_MODEL') || textOf(settings.get('model'));
  return (
    /\[1m\]$/i.test(asked) && (resolveModel(asked) === model || model.id.startsWith(`claude-${asked.slice(0, -4)}-`))
  );
}

function statedModelWindow(model: Model, setup: Setup, cap: Sourced | null, settings: ClientSettings): Sourced {
  const { recordedWindow, recordedModelWindow } = setup;
  if ((recordedWindow === STANDARD_WINDOW || recordedWindow === LONG_WINDOW) && recordedWindow !== cap?.tokens) {
    return { tokens: recordedWindow, source: "the client's /context" };
  }
  if (recordedModelWindow) return { tokens: recordedModelWindow, source: 'recorded by the client' };
  if (settings.isOn('CLAUDE_CODE_DISABLE_1M_CONTEXT'))
    return { tokens: STANDARD_WINDOW, source: 'CLAUDE_CODE_DISABLE_1M_CONTEXT' };
  if (asksForLongWindow(model, setup, settings)) return { tokens: LONG_WINDOW, source: "the client's model setting" };
  if (model.window) return { tokens: model.window, source: `model table of ${TABLE_DATE}` };
  const declared = numberIn(settings, 'CLAUDE_CODE_MAX_CONTEXT_TOKENS');
  if (declared) return { tokens: declared, source: 'CLAUDE_CODE_MAX_CONTEXT_TOKENS' };
  const tokens = isAtLeast(setup.clientVersion, SINCE.cappedWindow) ? LONG_WINDOW : STANDARD_WINDOW;
  return { tokens, source: 'assumed: the model is not known', isAssumed: true };
}

function chosenCap(model: Model, setup: Setup, settings: ClientSettings): Sourced | null {
  const choices: [string, unknown][] = [
    ['CLAUDE_CODE_AUTO_COMPACT_WINDOW', numberIn(settings, 'CLAUDE_CODE_AUTO_COMPACT_WINDOW') || undefined],
    ['/autocompact', setup.chosenWindow ?? undefined],
    [
      "the client's autoCompactWindow",
      settings.get('modelSettings', model.id, 'autoCompactWindow') ?? settings.get('autoCompactWindow'),
    ],
  ];
  const [source, value] = choices.find(([, choice]) => choice !== undefined) ?? [];
  return source && countOf(value) ? { tokens: Math.max(SMALLEST_CAP, countOf(value)), source } : null;
}

/** Whether the client compacts ahead of time, rather than only once the API refuses a prompt. */
function compactsEarly(model: Model, setup: Setup, modelWindow: number): boolean {
  if (!isAtLeast(setup.clientVersion, SINCE.cappedWindow)) {
    return modelWindow <= STANDARD_WINDOW || isAtLeast(setup.clientVersion, SINCE.compactsMillionWindow);
  }
  return model.window !== STANDARD_WINDOW || (model.id.endsWith('-4-6') && modelWindow === STANDARD_WINDOW);
}

function compactThreshold(window: number, setup: Setup, settings: ClientSettings): number | null {
  if (
    settings.isOn('DISABLE_AUTO_COMPACT') ||
    settings.isOn('DISABLE_COMPACT') ||
    settings.get('autoCompactEnabled') === false
  )
    return null;
  const reserve =
    !setup.clientVersion || isAtLeast(setup.clientVersion, SINCE.smallCompactReserve)
      ? OUTPUT_RESERVE
      : EARLY_OUTPUT_RESERVE;
  const usable = window - Math.min(reserve, numberIn(settings, 'CLAUDE_CODE_MAX_OUTPUT_TOKENS') || reserve);
  const percent = Number(settings.variable('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'));
  const threshold = Math.min(usable - COMPACT_MARGIN, percent > 0 ? Math.floor((usable * percent) / 100) : Infinity);
  return threshold > 0 ? threshold : null;
}

/** The window that the client's percentage is of, if it is not the one that we would give. */
function impliedWindow(
  { contextTokens, usedPercent }: ClientReport,
  ours: number,
  modelWindow: number,
): Sourced | null {
  const fits = (window: number) => Math.abs((contextTokens / window) * 100 - usedPercent) <= 1;
  if (!contextTokens || !usedPercent || usedPercent >= 100 || fits(ours)) return null;
  const source = "the client's status line";
  const usual = [modelWindow, DEFAULT_CAP, STANDARD_WINDOW].find((window) => window <= modelWindow && fits(window));
  const tokens = Math.max(SMALLEST_CAP, Math.round((contextTokens * 100) / usedPercent / 10_000) * 10_000);
  return usual ? { tokens: usual, source } : { tokens, source: `worked out from ${source}`, isAssumed: true };
}

export function limitsFor(
  { setup, modelPeak, setupPeak }: WindowEvidence,
  override: number | undefined,
  settings: ClientSettings,
  report: ClientReport | null,
): Limits {
  const told =
    report?.modelWindow && isSameModel(report.model.replace(/\[1m\]$/i, ''), setup.model ?? '') ? report : null;
  const listed = resolveModel(setup.model ?? '');
  // The client knows no other vendor's models, even if the table does.
  const model = listed.id.startsWith('claude') ? listed : { ...listed, window: null };
  const chosen = chosenCap(model, setup, settings);
  let full = override
    ? { tokens: override, source: 'your override' }
    : told
      ? { tokens: told.modelWindow, source: "the client's status line" }
      : statedModelWindow(model, setup, chosen, settings);
  if (!override && (told ? setupPeak : modelPeak) > full.tokens) {
    full = {
      tokens: Math.ceil(modelPeak / LONG_WINDOW) * LONG_WINDOW,
      source: 'assumed: usage outgrew the smaller window',
      isAssumed: true,
    };
  }
  const hasDefaultCap = model.window === LONG_WINDOW && isAtLeast(setup.clientVersion, SINCE.cappedWindow);
  const caps: (Sourced | null)[] = [
    setup.recordedWindow && !override ? { tokens: setup.recordedWindow, source: "the client's /context" } : null,
    chosen,
    hasDefaultCap ? { tokens: DEFAULT_CAP, source: "the client's default auto-compact window" } : null,
  ];
  const stated = caps.find((candidate) => candidate && candidate.tokens >= setupPeak);
  const implied =
    told && !override && impliedWindow(told, Math.min(stated?.tokens ?? Infinity, full.tokens), full.tokens);
  const cap = implied && implied.tokens >= setupPeak ? implied : stated;
  const inEffect: Sourced = cap && cap.tokens < full.tokens ? cap : full;
  const isEarly = inEffect !== full || chosen !== null || compactsEarly(model, setup, full.tokens);
  return {
    modelWindow: full.tokens,
    window: inEffect.tokens,
    windowSource: inEffect.source,
    isAssumed: Boolean(inEffect.isAssumed),
    compactAt: isEarly ? compactThreshold(inEffect.tokens, setup, settings) : null,
  };
}
