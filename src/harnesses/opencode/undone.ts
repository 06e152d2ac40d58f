import { type ProviderUsage, splitIntoCalls, USAGE_SUMS } from '../shared/provider-usage.ts';

export interface CallSums {
  /** The first call's model and provider, with the sums of all. */
  usage: ProviderUsage;
  firstPrompt: number;
  largestPrompt: number;
}

export function withCall(sums: CallSums | null, call: ProviderUsage): CallSums | null {
  if (!call.promptTokens) return sums;
  if (!sums)
    return { usage: { ...call, usd: undefined }, firstPrompt: call.promptTokens, largestPrompt: call.promptTokens };
  for (const name of USAGE_SUMS) sums.usage[name] += call[name];
  sums.largestPrompt = Math.max(sums.largestPrompt, call.promptTokens);
  return sums;
}

/**
 * Version 2 deletes undone turns, but keeps them in the session's total. Their model is not known, so it is taken to be
 * the first, which no later message changes. A remainder that is smaller than any request is the call for the title.
 */
export function undoneCalls(total: ProviderUsage, { usage, firstPrompt, largestPrompt }: CallSums): ProviderUsage[] {
  const rest = { ...usage };
  for (const name of USAGE_SUMS) rest[name] = Math.max(0, total[name] - usage[name]);
  return rest.promptTokens < firstPrompt ? [] : splitIntoCalls(rest, Math.ceil(rest.promptTokens / largestPrompt));
}
