import { usageCost } from '../../analysis/cost/bill.ts';
import { pricesFor } from '../../analysis/cost/prices-in-force.ts';
import type { Rules } from '../../analysis/gauge.ts';
import { HEAVY_KINDS, type Heavy, type PeriodSpend, type SessionName } from '../../analysis/insights/insights.ts';
import type { PricedCall, PricedConversation } from '../../analysis/insights/priced-call.ts';
import { addTo } from '../../collections/sums.ts';
import type { Prices } from '../../models/model.ts';
import { resolveModel } from '../../models/resolve.ts';
import { CATEGORIES, NO_TOKENS } from '../../session/categories.ts';
import type { Call } from '../../session/events.ts';
import { type Calls, firstSightTest, forEachCall, type StoredCall } from '../index/calls.ts';
import { MARK } from '../items/item-entry.ts';
import type { Itemised } from '../items/item-index.ts';
import { ItemCosts } from './item-costs.ts';
import { newSpend, PromptCosts } from './spend.ts';

const HEAVIEST_OF_A_KIND = 10;

export interface Period {
  since: number;
  /** Where the period before it starts; the same as `since` where there is none to compare with. */
  earliest: number;
}

/** A transcript with what applies to it. */
export interface TranscriptInput extends Pick<Itemised, 'entry' | 'withFlow'> {
  name: SessionName;
  rules: Rules;
  /** It ran with the settings that could be changed, and not with another account's. */
  isTunable: boolean;
}

/** Goes through transcripts one at a time, so that only sums are kept. */
export class SpendAccumulator {
  readonly spend = newSpend();
  readonly before = newSpend();
  readonly pricedModels = new Set<string>();
  readonly itemCosts: ItemCosts;
  readonly #period: Period;
  readonly #isFirstSight: (call: Call) => boolean;
  readonly #counted = new Map([this.spend, this.before].map((spend) => [spend, new Set<SessionName>()]));

  constructor(period: Period, home: string, all: readonly Calls[]) {
    [this.#period, this.itemCosts, this.#isFirstSight] = [period, new ItemCosts(home), firstSightTest(all)];
  }

  /** Returns its own conversation within the period. */
  add({ withFlow, name, rules, isTunable }: TranscriptInput): PricedConversation | null {
    const { entry, flow } = withFlow() ?? {};
    if (!entry || !flow) return null;
    const { since, earliest } = this.#period;
    const costs = new Map<PeriodSpend, PromptCosts>();
    const calls: PricedCall[] = [];
    forEachCall(entry.calls, (call) => {
      if (call.sentAt < earliest || !this.#isFirstSight(call)) return;
      const spend = call.sentAt < since ? this.before : this.spend;
      if (!costs.has(spend)) costs.set(spend, new PromptCosts(flow));
      spend.requests += Number(!call.isSideCall);
      const prices = pricesFor(call, rules);
      spend.unpricedRequests += Number(!prices);
      if (!prices) return;
      const [usd, mark] = [usageCost(call, call.ttlSeconds, prices), flow.marks[call.row] ?? 0];
      const isSubagent = (entry.identity.parentId !== null && !call.isSideCall) || (mark & MARK.inlineSubagent) !== 0;
      spend.usd += usd;
      this.pricedModels.add(call.model);
      spend.subagentUsd += isSubagent ? usd : 0;
      addTo(spend.byModel, resolveModel(call.model).name, usd);
      costs.get(spend)?.add(call, prices, usd, spend);
      if (spend === this.spend && !isSubagent && !call.isSideCall) calls.push(pricedCall(call, prices, usd, mark));
    });
    for (const [spend, own] of costs) {
      spend.sessions = this.#counted.get(spend)?.add(name).size ?? 0;
      const byGroup = own.byGroup();
      const byCategory = { ...NO_TOKENS };
      for (const [index, [category]] of flow.groups.entries()) byCategory[category] += byGroup[index]?.usd ?? 0;
      for (const category of CATEGORIES) addTo(spend.byId, category, byCategory[category]);
      if (spend === this.spend) this.itemCosts.add(flow.groups, byGroup, name, isTunable);
    }
    const pricesAt = (call: PricedCall, contextTokens: number) =>
      pricesFor({ model: call.model, sentAt: call.sentAt, tariff: call.tariff, contextTokens }, rules) ?? call.prices;
    return entry.opening && { calls, opening: entry.opening, policy: rules.policy, pricesAt };
  }

  heaviest(): Heavy[] {
    return HEAVY_KINDS.flatMap((kind) =>
      [...this.itemCosts.heavy[kind].values()]
        .filter(({ usd }) => usd > 0)
        .sort((a, b) => b.usd - a.usd)
        .slice(0, HEAVIEST_OF_A_KIND),
    );
  }
}

/** Field by field, since there is one for each request. */
function pricedCall(call: StoredCall, prices: Prices, usd: number, mark: number): PricedCall {
  return {
    model: call.model,
    fingerprint: call.fingerprint,
    sentAt: call.sentAt,
    tariff: call.tariff,
    ttlSeconds: call.ttlSeconds,
    contextTokens: call.contextTokens,
    cacheReadTokens: call.cacheReadTokens,
    cacheWriteTokens: call.cacheWriteTokens,
    hourWriteTokens: call.hourWriteTokens,
    outputTokens: call.outputTokens,
    webSearches: call.webSearches,
    lostTokens: call.lostTokens,
    hadExpired: call.lostTokens > 0 && call.cause === 'ttl',
    followsCompaction: (mark & MARK.compaction) !== 0,
    opensTurn: (mark & MARK.prompt) !== 0,
    prices,
    usd,
  };
}
