import type { Tokenizer } from '../tokens/estimate.ts';

/** US dollars per million tokens. */
export interface Prices {
  input: number;
  cacheRead: number;
  /** For a cache that has no tiers. It equals `input` where writing is free. */
  cacheWrite: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  output: number;
}

/** Higher prices for the whole of a request whose prompt is long. */
export interface LongPromptTier {
  above: number;
  inputFactor: number;
  outputFactor: number;
  until?: string;
}

export interface Model {
  id: string;
  name: string;
  /** Null for a model that the table does not have. */
  window: number | null;
  /** The window that a client can ask for instead. */
  extendedWindow?: number;
  tokenizer: Tokenizer;
  /** Earlier turns' thinking leaves the prompt at each new user message. */
  dropsThinking: boolean;
  /** A change of effort is appended to the conversation, so the cache survives it. */
  cacheSurvivesEffort: boolean;
  prices: Prices | null;
  longPrompt?: LongPromptTier;
  /** Before that day its prices were these multiples of the present ones. */
  formerly?: { until: string; inputFactor: number; outputFactor: number };
  /** What its fast mode or tier multiplies all prices by, where that is known. */
  fastFactor?: number;
  /** A cloud's regional endpoint costs no more than its global one. */
  hasFlatCloudPrice?: boolean;
}
