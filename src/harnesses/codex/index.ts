import { canDecompress, isCompressed, NEEDS_NEWER_NODE } from '../../sources/compressed-lines.ts';
import { isFields, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import type { Harness } from '../harness.ts';
import { abridge } from './abridge.ts';
import { codexConfig } from './config/index.ts';
import { findById, latestRollouts, list, stores, subagentsOf, survey } from './discovery.ts';
import { CodexItemiser } from './itemiser.ts';
import { locksFolder, running } from './locks.ts';
import { rolloutSource, threadIdOf } from './paths.ts';
import { CACHE_RULES, policies } from './policy.ts';
import { CodexScanner } from './scanner.ts';
import { tuning } from './tuning.ts';

const RECORD_TYPES = ['session_meta', 'response_item', 'event_msg', 'turn_context'];

export const codex: Harness = {
  id: 'codex',
  name: 'Codex',
  recognises: (record) => RECORD_TYPES.includes(textOf(record.type)) && isFields(record.payload),
  sourceOf: rolloutSource,
  createScanner: (emit, source, saved) => new CodexScanner(emit, source, saved),
  createAbridger: () => abridge,
  createItemiser: () => new CodexItemiser(),
  unsupported: (path) =>
    isCompressed(path) && !canDecompress() ? { id: toLabel(threadIdOf(path)), reason: NEEDS_NEWER_NODE } : undefined,
  cacheRules: CACHE_RULES,
  policies,
  config: codexConfig,
  tuning,
  survey,
  findById,
  stores,
  list,
  subagentsOf,
  running,
  registryOf: locksFolder,
  limits: { recordedIn: latestRollouts },
};
