import { jsonFile } from '../../sources/json-file.ts';
import type { Harness } from '../harness.ts';
import { geminiConfig } from './config/index.ts';
import { findById, list, stores, subagentsOf, survey } from './discovery.ts';
import { GeminiItemiser } from './itemiser.ts';
import { CACHE_RULES, policies } from './policy.ts';
import { GeminiScanner } from './scanner.ts';
import { tuning } from './tuning.ts';

export const geminiCli: Harness = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  recognises: (record) =>
    ('sessionId' in record && 'projectHash' in record) || '$set' in record || record.type === 'gemini',
  sourceOf: jsonFile,
  createScanner: (emit, source, saved) => new GeminiScanner(emit, source, saved),
  createItemiser: () => new GeminiItemiser(),
  cacheRules: CACHE_RULES,
  policies,
  config: geminiConfig,
  tuning,
  survey,
  findById,
  stores,
  list,
  subagentsOf,
};
