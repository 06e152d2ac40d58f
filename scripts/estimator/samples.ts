import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { claudeCode } from '../../src/harnesses/claude-code/index.ts';
import type { NamedPart } from '../../src/harnesses/shared/parts.ts';
import { resolveModel } from '../../src/models/resolve.ts';
import type { Item } from '../../src/session/events.ts';
import { Session } from '../../src/session/session.ts';
import { countFeatures, type Tokenizer } from '../../src/tokens/estimate.ts';
import { FEATURES } from '../../src/tokens/features.ts';
import { countedSamplesIn } from './counted-samples.ts';
import { readParts } from './parts.ts';

/** Text whose true size usage shows. */
export interface Sample {
  kind: 'results' | 'reply';
  tokenizer: Tokenizer;
  /** Samples from one folder are held out together, since one person's sessions resemble each other. */
  group: string;
  counts: number[];
  characters: number;
  tokens: number;
}

function samplesIn(path: string): Sample[] {
  if (basename(path).startsWith('rollout-')) return countedSamplesIn(path);
  const samples: Sample[] = [];
  const texts = new Map<string, { counts: Int32Array; characters: number }>();
  const add = (kind: Sample['kind'], model: string, items: Item[], tokens: number) => {
    const parts = items.flatMap((item) => texts.get(item.id) ?? []);
    if (!items.length || parts.length < items.length || tokens <= 0 || resolveModel(model).window === null) return;
    const counts = FEATURES.map((_, index) => parts.reduce((sum, part) => sum + (part.counts[index] ?? 0), 0));
    const characters = parts.reduce((sum, part) => sum + part.characters, 0);
    samples.push({ kind, tokenizer: resolveModel(model).tokenizer, group: dirname(path), counts, characters, tokens });
  };

  const session = new Session();
  let inputs: Item[] = [];
  const keepCounts = (part: NamedPart) => {
    // Published transcripts have had text cut out, so their usage no longer matches.
    if (!part.unseen && !part.texts.some((text) => text.includes('REDACTED')))
      texts.set(part.id, { counts: countFeatures(part), characters: part.texts.join('').length });
  };
  readParts(claudeCode, path, keepCounts, (event, subagentId) => {
    if (subagentId !== undefined) return;
    session.apply(event);
    if (event.type === 'input') inputs.push(event.item);
    const request = event.type === 'request' ? session.requests.at(-1) : undefined;
    if (!request) return;
    const { previous } = request;
    const isClean =
      previous?.outcome === 'callsTools' && !request.follows && request.cacheReadTokens === previous.cachedTokens;
    if (isClean && inputs.every((item) => item.action)) {
      add('results', request.model, inputs, request.contextTokens - previous.contextTokens - previous.outputTokens);
    }
    inputs = [];
  });
  for (const { model, reply, outcome, outputTokens } of session.requests) {
    if (outcome && reply.every((item) => item.category !== 'thinking')) add('reply', model, reply, outputTokens);
  }
  return samples;
}

export const samplesUnder = (folder: string): Sample[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .flatMap((name) => samplesIn(join(folder, name)));
