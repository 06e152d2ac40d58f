import type { Model, Prices } from './model.ts';

export const dollars = (tokens: number, pricePerMillion: number): number => (tokens * pricePerMillion) / 1e6;

export function scalePrices(prices: Prices, inputFactor: number, outputFactor = inputFactor): Prices {
  return {
    input: prices.input * inputFactor,
    cacheRead: prices.cacheRead * inputFactor,
    cacheWrite: prices.cacheWrite * inputFactor,
    cacheWrite5m: prices.cacheWrite5m * inputFactor,
    cacheWrite1h: prices.cacheWrite1h * inputFactor,
    output: prices.output * outputFactor,
  };
}

/** The list prices of a request with this many prompt tokens, made at this time. */
export function listPrices({ prices, longPrompt, formerly }: Model, promptTokens: number, time: number): Prices | null {
  if (!prices) return null;
  const isFormer = formerly && time < Date.parse(formerly.until);
  const then = isFormer ? scalePrices(prices, formerly.inputFactor, formerly.outputFactor) : prices;
  if (!longPrompt || promptTokens <= longPrompt.above) return then;
  if (longPrompt.until && time >= Date.parse(longPrompt.until)) return then;
  return scalePrices(then, longPrompt.inputFactor, longPrompt.outputFactor);
}

/** What it costs to send a token that the cache does not have.  */
export function writePrice(prices: Prices, ttlSeconds: number | null): number {
  // Only these two lifetimes are tiers with prices of their own.
  return ttlSeconds === 3600 ? prices.cacheWrite1h : ttlSeconds === 300 ? prices.cacheWrite5m : prices.cacheWrite;
}

/** Output costs five times as much as input at most vendors. */
export const pricesAtLevel = (input: number): Prices => pricesFrom({ input, output: input * 5 });

/** Cache prices that are not given follow the usual multiples of the input price. */
export function pricesFrom({ input, output, ...cache }: Pick<Prices, 'input' | 'output'> & Partial<Prices>): Prices {
  const { cacheRead = input * 0.1, cacheWrite = input, cacheWrite5m = input * 1.25, cacheWrite1h = input * 2 } = cache;
  return { input, output, cacheRead, cacheWrite, cacheWrite5m, cacheWrite1h };
}
