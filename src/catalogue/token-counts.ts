import { join } from 'node:path';
import { cacheFolder, type Environment } from '../platform/environment.ts';
import { digestOf } from '../text/digest.ts';
import { countExactly } from '../tokens/exact.ts';
import { loadCache, saveCache } from './cache-file.ts';

const CACHE_NAME = 'token-counts-1.bin';
const MOST_KEPT = 20_000;

/** Exact counts by a digest of their text, so that the tokenizer is loaded only when a file has changed. */
export class TokenCounts {
  readonly #path: string;
  #counts: Map<number, number> | undefined;
  #hasChanged = false;

  constructor(environment: Environment) {
    this.#path = join(cacheFolder(environment), CACHE_NAME);
  }

  readonly count = (text: string): number => {
    this.#counts ??= new Map(loadCache<[number, number][]>(this.#path)?.value);
    const digest = digestOf([text]);
    this.#hasChanged ||= !this.#counts.has(digest);
    const tokens = this.#counts.get(digest) ?? countExactly(text);
    this.#counts.set(digest, tokens);
    return tokens;
  };

  save(): void {
    if (this.#hasChanged) saveCache(this.#path, { value: [...(this.#counts ?? [])].slice(-MOST_KEPT) });
  }
}
