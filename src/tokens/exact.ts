import type { Tiktoken, TiktokenBPE } from 'js-tiktoken/lite';
import { library } from '../text/libraries.ts';

/** The library takes time in the square of a word's length, so a longer one is counted in pieces. */
const PIECE = /.{1,64}/gsu;

/**
 * The library decodes its 200,000 tokens up front, which takes a second. Here they stay in base64 and each look-up is
 * encoded instead. This replaces an internal field, so the version is pinned and a test compares the counts.
 */
function createEncoder(vocabulary: TiktokenBPE): Tiktoken {
  const ranks = new Map<string, number>();
  for (const [rank, token] of vocabulary.bpe_ranks.trimEnd().split(' ').slice(2).entries()) ranks.set(token, rank);
  const get = (bytes: string) => ranks.get(btoa(String.fromCharCode(...bytes.split(',').map(Number))));
  const empty = new (library('js-tiktoken/lite').Tiktoken)({ ...vocabulary, bpe_ranks: '' });
  if (!('rankMap' in empty)) throw new TypeError('js-tiktoken no longer keeps its table in rankMap');
  return Object.assign(empty, { rankMap: { get } });
}

/** No token crosses the boundary of a word, and most words recur, so each is encoded once. */
function createCounter(): (text: string) => number {
  const vocabulary = library('js-tiktoken/ranks/o200k_base').default;
  const encoder = createEncoder(vocabulary);
  const words = new RegExp(vocabulary.pat_str, 'gu');
  const counts = new Map<string, number>();
  const countPiece = (sum: number, piece: string) => {
    if (!counts.has(piece)) counts.set(piece, encoder.encode(piece, [], []).length);
    return sum + (counts.get(piece) ?? 0);
  };
  return (text) => {
    let tokens = 0;
    for (const word of text.match(words) ?? [])
      tokens += counts.get(word) ?? word.match(PIECE)?.reduce(countPiece, 0) ?? 0;
    return tokens;
  };
}

let count: ((text: string) => number) | undefined;

/** Tokens as OpenAI's models count them. */
export function countExactly(text: string): number {
  if (!text) return 0;
  count ??= createCounter();
  return count(text);
}
