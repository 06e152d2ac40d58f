import { type LocatedMiss, locatedMisses } from '../../analysis/cache/located-misses.ts';
import { missPatternOf } from '../../analysis/cache/miss-pattern.ts';
import { prefixLayers } from '../../analysis/cache/prefix-layers.ts';
import { billFor, callsOf, knownCost } from '../../analysis/cost/bill.ts';
import { carryingCosts } from '../../analysis/cost/carrying-cost.ts';
import { bestCompaction } from '../../analysis/cost/hindsight.ts';
import type { PricedOption } from '../../analysis/cost/options.ts';
import { deadWeightOf } from '../../analysis/dead-weight.ts';
import { compactionsOf } from '../../analysis/timeline.ts';
import { isoTime } from '../../text/format.ts';
import { limitsJson } from '../shared/limits-json.ts';
import { roundUsd } from '../shared/rounding.ts';
import { placeIn, type Report } from './report.ts';

const missJson = ({ cause, detail, lostTokens, extraUsd, brokeAt, suspects }: LocatedMiss) => ({
  cause,
  detail,
  lostTokens,
  extraUsd: roundUsd(extraUsd),
  brokeAt: { tokens: brokeAt.tokens, label: brokeAt.label, request: brokeAt.since + 1 },
  suspects,
});
const optionJson = ({ tokens, firstUsd, eachUsd }: PricedOption) => ({
  tokens,
  firstUsd: roundUsd(firstUsd),
  eachUsd: roundUsd(eachUsd),
});

/** The documented shape of `report --json`. Fields may be added; none is renamed or removed within a schema version. */
export function reportJson(report: Report) {
  const { session, harness, skippedLines } = report.loaded;
  const { context, cache, options, advice } = report.overview;
  const { subagents, missingSubagents, sideCalls } = report.related;
  const { id, path, cwd } = placeIn(report);
  const [dead, costs, best] = [deadWeightOf(context), carryingCosts(context), bestCompaction(context)];
  const bill = billFor([...callsOf(context.requests), ...sideCalls], context.inputs);
  const misses = new Map(locatedMisses(context).map((miss) => [miss.request, missJson(miss)]));
  return {
    schemaVersion: 1,
    session: {
      id,
      harness: harness.id,
      path,
      cwd,
      title: session.title,
      model: context.moment.evidence.setup.model,
      skippedLines,
      costUsd: roundUsd(knownCost(bill)),
      unpricedRequests: bill.unpricedRequests,
      missingSubagents,
    },
    context: {
      tokens: context.tokens,
      measured: context.isMeasured,
      pendingTokens: context.pendingTokens,
      window: context.window,
      windowSource: context.windowSource,
      modelWindow: context.modelWindow,
      compactAt: context.compactAt,
      zone: context.zone,
      clientGauge: context.ownGauge,
      fadingFrom: context.fadingFrom,
      dumbFrom: context.dumbFrom,
      growthPerTurn: context.growthPerTurn,
      turnsToCompact: context.turnsToCompact,
      categories: context.categories.map(({ id, tokens }) => ({ id, tokens })),
      deadTokens: dead.tokens,
      items: context.entries.map(({ item, tokens, isExact }, index) => ({
        id: report.isRedacted ? String(index) : item.id,
        category: item.category,
        label: item.label,
        tokens,
        estimated: !isExact,
        carriedUsd: roundUsd(costs?.get(item) ?? null),
        dead: dead.reasons.get(item) ?? null,
      })),
    },
    cache: {
      state: cache.state,
      ttlSeconds: cache.ttlSeconds,
      expiresAt: isoTime(cache.expiresAt),
      renewedUntil: cache.renewedUntil ? isoTime(cache.renewedUntil) : null,
      hitRatio: cache.hitRatio,
      missRisk: cache.missRisk,
      invalidation: cache.invalidation,
      rewriteUsd: roundUsd(cache.rewriteUsd),
      missPattern: missPatternOf(context),
      layers: prefixLayers(context).map(({ name, tokens, stableFor, change }) => ({
        name,
        tokens,
        stableFor,
        lastChange: change && { time: isoTime(change.time), reason: change.reason },
      })),
    },
    limits: limitsJson(report.limits),
    requests: context.requests.map((request) => ({
      id: request.id,
      time: isoTime(request.sentAt),
      model: request.model,
      contextTokens: request.contextTokens,
      cacheReadTokens: request.cacheReadTokens,
      cacheWriteTokens: request.cacheWriteTokens,
      outputTokens: request.outputTokens,
      miss: misses.get(request) ?? null,
    })),
    advice: advice.map(({ id, severity, message, command }) => ({ id, severity, message, command })),
    compactions: compactionsOf(context.requests).map(({ request, before, after }) => ({
      request: request.index + 1,
      time: isoTime(request.sentAt),
      trigger: request.trigger || null,
      before,
      after,
    })),
    bestCompaction: best && {
      afterRequest: best.after.index + 1,
      contextTokens: best.after.contextTokens,
      savedUsd: roundUsd(best.savedUsd),
    },
    subagents: subagents.map((agent) => ({
      id: agent.id,
      path: agent.key,
      title: agent.title,
      model: agent.model,
      requests: agent.requests,
      window: agent.window,
      peakTokens: agent.peakTokens,
      usedTokens: agent.usedTokens,
      returnedTokens: agent.returnedTokens,
      ttlSeconds: agent.ttlSeconds,
      costUsd: agent.unpricedRequests ? null : roundUsd(agent.usd),
    })),
    options: options && {
      carryOn: optionJson(options.carryOn),
      compact: { ...optionJson(options.compact), repaidAfter: options.repaidAfter },
      resumeCold: optionJson(options.resumeCold),
      startAfresh: optionJson(options.startAfresh),
    },
  };
}
