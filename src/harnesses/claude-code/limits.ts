import type { Limits } from '../../analysis/policy.ts';
import type { Model } from '../../models/model.ts';
import { resolveModel } from '../../models/resolve.ts';
import type { Setup } from '../../session/events.ts';
import type { WindowEvidence } from '../../session/request.ts';
import { NO_SETUP } from '../../session/window-proof.ts';
import { isAtLeast } from '../shared/versions.ts';
import {
  chosenCap,
  chosenShare,
  compactThreshold,
  isAutoCompactOff,
  numberIn,
  SMALLEST_CAP,
  type Sourced,
} from './auto-compact.ts';
import type { ClientReport } from './client-report.ts';
import { chosenModel, hasLongSuffix, isModelSwitch, withoutAlias } from './model-names.ts';
import type { ClientSettings } from './settings.ts';
import { SINCE } from './versions.ts';

const STANDARD_WINDOW = 200_000;
export const LONG_WINDOW = 1_000_000;
const DEFAULT_CAP = 400_000;

/** Clients that do not record the model they asked for leave only the settings to show a `[1m]`. */
function asksForLongWindow(model: Model, setup: Setup, settings: ClientSettings): boolean {
  if (!model.extendedWindow || isAtLeast(setup.clientVersion, SINCE.recordsPrompt)) return false;
  const asked = chosenModel(settings);
  return (
    hasLongSuffix(asked) && (resolveModel(asked) === model || model.id.startsWith(`claude-${asked.slice(0, -4)}-`))
  );
}

function statedModelWindow(model: Model, setup: Setup, cap: Sourced | null, settings: ClientSettings): Sourced {
  const { recordedWindow, recordedModelWindow } = setup;
  if ((recordedWindow === STANDARD_WINDOW || recordedWindow === LONG_WINDOW) && recordedWindow !== cap?.tokens) {
    return { tokens: recordedWindow, source: "the client's /context" };
  }
  const declared = numberIn(settings, 'CLAUDE_CODE_MAX_CONTEXT_TOKENS');
  const asDeclared = { tokens: declared, source: 'CLAUDE_CODE_MAX_CONTEXT_TOKENS' };
  if (declared && settings.isOn('DISABLE_COMPACT')) return asDeclared;
  if (recordedModelWindow) return { tokens: recordedModelWindow, source: 'recorded by the client' };
  if (settings.isOn('CLAUDE_CODE_DISABLE_1M_CONTEXT'))
    return { tokens: STANDARD_WINDOW, source: 'CLAUDE_CODE_DISABLE_1M_CONTEXT' };
  if (asksForLongWindow(model, setup, settings)) return { tokens: LONG_WINDOW, source: "the client's model setting" };
  if (model.window) return { tokens: model.window, source: 'the usual size for this model' };
  if (declared) return asDeclared;
  const tokens = isAtLeast(setup.clientVersion, SINCE.cappedWindow) ? LONG_WINDOW : STANDARD_WINDOW;
  return { tokens, source: 'assumed: the model is not known', isAssumed: true };
}

/** Whether the client compacts ahead of time, rather than only once the API refuses a prompt. */
function compactsEarly(model: Model, setup: Setup, modelWindow: number): boolean {
  if (!isAtLeast(setup.clientVersion, SINCE.cappedWindow)) {
    return modelWindow <= STANDARD_WINDOW || isAtLeast(setup.clientVersion, SINCE.compactsMillionWindow);
  }
  if (!model.window) return !setup.recordedModelWindow;
  return model.window !== STANDARD_WINDOW || (model.id.endsWith('-4-6') && modelWindow === STANDARD_WINDOW);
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
  const told = report?.modelWindow && !isModelSwitch(report.model, setup.model) ? report : null;
  const listed = resolveModel(withoutAlias(setup.model ?? '', settings));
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
  const knowsCaps = isAtLeast(setup.clientVersion, SINCE.cappedWindow);
  const hasDefaultCap =
    knowsCaps && model.window === LONG_WINDOW && !isAutoCompactOff(settings) && !chosenShare(settings);
  const caps: (Sourced | null)[] = [
    setup.recordedWindow && !override ? { tokens: setup.recordedWindow, source: "the client's /context" } : null,
    chosen,
    hasDefaultCap ? { tokens: DEFAULT_CAP, source: "the client's default auto-compact window" } : null,
  ];
  const stated = caps.find((candidate) => candidate && candidate.tokens >= setupPeak);
  // An older client's percentage is of the model's window, whatever it compacts at.
  const implied =
    told &&
    knowsCaps &&
    !override &&
    impliedWindow(told, Math.min(stated?.tokens ?? Infinity, full.tokens), full.tokens);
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

/** What a session that a current client starts with this model would have. */
export function newSessionLimits(asked: string, override: number | undefined, settings: ClientSettings): Limits {
  const isLong = hasLongSuffix(asked) && !settings.isOn('CLAUDE_CODE_DISABLE_1M_CONTEXT');
  const model = withoutAlias(asked, settings);
  const setup = {
    ...NO_SETUP,
    model,
    recordedModelWindow: isLong ? LONG_WINDOW : null,
    clientVersion: SINCE.cappedWindow,
  };
  return limitsFor({ setup, modelPeak: 0, setupPeak: 0 }, override, settings, null);
}
