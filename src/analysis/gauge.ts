import type { Model } from '../models/model.ts';
import { resolveModel } from '../models/resolve.ts';
import { SETUP_CATEGORIES } from '../session/categories.ts';
import { sumTokens } from '../session/ledger/entries.ts';
import type { Standing } from '../session/log-state.ts';
import type { LoggedRequest, Request } from '../session/request.ts';
import type { Moment } from '../session/session.ts';
import { growthPerTurn } from './forecast.ts';
import type { Limits, Policy } from './policy.ts';
import type { Preferences } from './preferences.ts';
import { type Zone, type Zones, zoneAt, zonesFor } from './zones.ts';

/** What the ledger knows of a moment, as totals. */
export interface Sizes {
  windowTokens: number;
  /** The part of the window that stays cached when the rest is rebuilt. 0 while a request measures the window. */
  keptPreambleTokens: number;
  pendingTokens: number;
}

export interface OpeningSizes {
  /** What a new session starts with. */
  openingTokens: number;
  /** The part of it that stays cached through a compaction. */
  preambleTokens: number;
}

/** What is applied to a session's evidence: the harness's rules and settings, and the user's own. */
export interface Rules {
  policy: Policy;
  preferences: Preferences;
}

/** How full the window is at one moment. It needs no items, so the index can give it as well as the fold. */
export interface Gauge extends Limits, Zones {
  moment: Standing;
  inputs: Rules;
  /** In file order up to that moment: all the requests, or as many of the latest as its reader needs. */
  requests: readonly LoggedRequest[];
  model: Model | null;
  tokens: number;
  isMeasured: boolean;
  pendingTokens: number;
  /** What the next request would carry. */
  nextTokens: number;
  keptPreambleTokens: number;
  zone: Zone;
  growthPerTurn: number | null;
  turnsToCompact: number | null;
}

export const isMeasured = ({ request, change }: Pick<Standing, 'request' | 'change'>): boolean =>
  request !== null && change === null;

export const sizesOf = (moment: Moment): Sizes => ({
  windowTokens: moment.window.tokens,
  keptPreambleTokens: isMeasured(moment) ? 0 : sumTokens(moment.window.preamble),
  pendingTokens: sumTokens(moment.pending),
});

/** No client's own payload is as large, so such a first request carried history that the transcript lacks. */
const MOST_STARTUP_TOKENS = 100_000;
const USUAL_STARTUP_TOKENS = 30_000;

export function openingSizes(first: Request | undefined): OpeningSizes {
  const { totals, preamble = [] } = first?.context ?? {};
  const history = totals && totals.startup > MOST_STARTUP_TOKENS ? totals.startup - USUAL_STARTUP_TOKENS : 0;
  return {
    openingTokens: [...SETUP_CATEGORIES].reduce((sum, category) => sum + (totals?.[category] ?? 0), 0) - history,
    preambleTokens: sumTokens(preamble) - history,
  };
}

export function readGauge(moment: Standing, sizes: Sizes, requests: readonly LoggedRequest[], rules: Rules): Gauge {
  const { request, evidence } = moment;
  const nextTokens = sizes.windowTokens + sizes.pendingTokens;
  const tokens = isMeasured(moment) ? sizes.windowTokens : nextTokens;
  const { model } = evidence.setup;
  const own = rules.preferences(model);
  const { modelWindow, window, windowSource, isAssumed, compactAt } = rules.policy.limits(evidence, own.window);
  const zones = zonesFor(modelWindow, own);
  const rate = request && growthPerTurn(request);
  return {
    modelWindow,
    window,
    windowSource,
    isAssumed,
    compactAt,
    fadingFrom: zones.fadingFrom,
    dumbFrom: zones.dumbFrom,
    moment,
    inputs: rules,
    requests,
    model: model === null ? null : resolveModel(model),
    tokens,
    isMeasured: isMeasured(moment),
    pendingTokens: nextTokens - tokens,
    nextTokens,
    keptPreambleTokens: sizes.keptPreambleTokens,
    zone: zoneAt(nextTokens, zones),
    growthPerTurn: rate,
    turnsToCompact: rate && compactAt !== null ? Math.max(0, Math.ceil((compactAt - nextTokens) / rate)) : null,
  };
}
