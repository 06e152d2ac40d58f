import { resolveModel } from '../../models/resolve.ts';
import { countOf, type Fields, fieldsOf } from '../../text/json-values.ts';
import { GITHUB, type ProviderUsage, splitIntoCalls } from '../shared/provider-usage.ts';

/** A call's figures, or a model's totals. The input includes the cache's part. */
export function copilotUsage(usage: Fields, model: string): ProviderUsage {
  const writeTokens = countOf(usage.cacheWriteTokens);
  return {
    provider: usage.isByok === true || resolveModel(model).window === null ? '' : GITHUB,
    model,
    promptTokens: countOf(usage.inputTokens),
    readTokens: countOf(usage.cacheReadTokens),
    writeTokens,
    hourWriteTokens: usage.cacheTtlSeconds === 3600 ? writeTokens : 0,
    ttlSeconds: countOf(usage.cacheTtlSeconds),
    outputTokens: countOf(usage.outputTokens),
    thinkingTokens: countOf(usage.reasoningTokens),
  };
}

const TOTALS = ['inputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'outputTokens'] as const;

/** By model: the count of requests, and then `TOTALS`. */
export type Billed = Map<string, number[]>;

/** Older clients record only running totals, when they shut down. These are the calls that are new in those. */
export function callsInTotals(metrics: Fields, billed: Billed): ProviderUsage[] {
  return Object.entries(metrics).flatMap(([model, own]) => {
    const { requests, usage } = fieldsOf(own);
    const totals = [fieldsOf(requests).count, ...TOTALS.map((name) => fieldsOf(usage)[name])].map(countOf);
    const [count = 0, ...added] = totals.map((total, at) => Math.max(0, total - (billed.get(model)?.[at] ?? 0)));
    if (!count) return [];
    billed.set(model, totals);
    return splitIntoCalls(copilotUsage(Object.fromEntries(TOTALS.map((name, at) => [name, added[at]])), model), count);
  });
}
