import { countTextFeatures, FEATURES, type Feature, featureIndex } from './features.ts';
import weights from './weights.json';

export type Tokenizer = keyof typeof weights;
export const TOKENIZERS = Object.keys(weights) as Tokenizer[];

/** A size for each tokenizer, because text is often recorded before the model that will read it is known. */
export type Estimate = Readonly<Record<Tokenizer, number>>;

export interface Content {
  texts: readonly string[];
  /** The markup that the API wraps around tool calls and results. */
  markup?: Partial<Record<Feature, number>>;
  /** Tokens that have no text on record: images, loaded schemas, fixed reminders. */
  unseen?: Estimate;
}

export const estimateBy = (tokensFor: (tokenizer: Tokenizer) => number): Estimate => ({
  claude: tokensFor('claude'),
  claudeEarly: tokensFor('claudeEarly'),
  o200k: tokensFor('o200k'),
});

/** Tokens for the same typical text, relative to the current Claude tokenizer. */
export const DENSITY: Estimate = { claude: 1, claudeEarly: 0.77, o200k: 0.63 };

/** For text that is not on record, from its size on the current Claude tokenizer. */
export const roughly = (tokens: number): Estimate => estimateBy((tokenizer) => tokens * DENSITY[tokenizer]);

const vectors = Object.fromEntries(
  TOKENIZERS.map((tokenizer) => [tokenizer, Float64Array.from(FEATURES, (feature) => weights[tokenizer][feature])]),
) as Record<Tokenizer, Float64Array>;

export function countFeatures(
  { texts, markup }: Content,
  counts: Int32Array = new Int32Array(FEATURES.length),
): Int32Array {
  counts.fill(0);
  for (const text of texts) countTextFeatures(text, counts);
  for (const feature in markup) counts[featureIndex(feature as Feature)] = markup[feature as Feature] ?? 0;
  return counts;
}

const scratch = new Int32Array(FEATURES.length);

export function estimate(content: Content): Estimate {
  countFeatures(content, scratch);
  return estimateBy((tokenizer) => {
    const vector = vectors[tokenizer];
    let tokens = content.unseen?.[tokenizer] ?? 0;
    for (let index = 0; index < vector.length; index++)
      tokens += (vector[index] as number) * (scratch[index] as number);
    return Math.ceil(tokens);
  });
}
