import { dirname } from 'node:path';
import { codex } from '../../src/harnesses/codex/index.ts';
import { countFeatures } from '../../src/tokens/estimate.ts';
import { countExactly } from '../../src/tokens/exact.ts';
import { readParts } from './parts.ts';
import type { Sample } from './samples.ts';

/** What the API puts around a tool's output, a message and a call. The first two were measured against usage. */
const MARKUP_TOKENS = { result: 11, firstResult: 6, call: 11 };

/** OpenAI's tokenizer is public, so every text in a rollout is a sample, with no need of usage. */
export function countedSamplesIn(path: string): Sample[] {
  const samples: Sample[] = [];
  readParts(
    codex,
    path,
    (content) => {
      const markup = Object.keys(content.markup ?? {}).reduce((sum, name) => sum + MARKUP_TOKENS[name], 0);
      const tokens = content.texts.reduce((sum, text) => sum + countExactly(text), markup);
      const [counts, characters] = [[...countFeatures(content)], content.texts.join('').length];
      if (!content.unseen)
        samples.push({
          kind: content.markup?.result ? 'results' : 'reply',
          tokenizer: 'o200k',
          group: dirname(path),
          counts,
          characters,
          tokens,
        });
    },
    () => {},
  );
  return samples;
}
