import { resolveModel } from '../../models/resolve.ts';
import { apportion } from '../../session/ledger/entries.ts';
import type { Fields } from '../../text/json-values.ts';
import { countOf, fieldsOf } from '../../text/json-values.ts';
import type { ProviderUsage } from '../shared/provider-usage.ts';
/** A call's figures, or a model's totals. The input includes the cache's part. */
export function copilotUsage(usage: Fields, model: string): ProviderUsage {
  const writeTokens = countOf(usage.cacheWriteTokens);
  return {
    provider: usage.isByok === true || resolveModel(model).window === null ? '' : 'github-copilot',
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
/** Far more than a client makes between two shutdowns. */
const MOST_CALLS = 10_000;

/** By model: the count of requests, and then `TOTALS`. */
export type Billed = Map<string, number[]>;

/**
 * Older clients record only running totals, when they shut down. What is new in those is shared evenly among its
 * requests, so that none is priced as one long prompt.
 */
export function callsInTotals(metrics: Fields, billed: Billed): ProviderUsage[] {
  return Object.entries(metrics).flatMap(([model, own]) => {
    const { requests, usage } = fieldsOf(own);
    const totals = [fieldsOf(requests).count, ...TOTALS.map((name) => fieldsOf(usage)[name])].map(countOf);
    const [count = 0, ...added] = totals.map((total, at) => Math.max(0, total - (billed.get(model)?.[at] ?? 0)));
    if (!count) return [];
    billed.set(model, totals);
    const weights = Array<number>(Math.min(count, MOST_CALLS)).fill(1);
    const shares = added.map((total) => apportion(total, weights));
    return weights.map((_, call) =>
      copilotUsage(Object.fromEntries(TOTALS.map((name, at) => [name, shares[at]?.[call]])), model),
    );
  });
}
