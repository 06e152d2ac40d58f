import { jsonLines } from '../../sources/json-lines.ts';
import { isFields } from '../../text/json-values.ts';
import type { Harness } from '../harness.ts';
import { vendorCache } from '../shared/cache-rules.ts';
import { abridgeEntry } from './abridge.ts';
import { piConfig } from './config.ts';
import { findById, list, stores, survey } from './discovery.ts';
import { PiItemiser } from './itemiser.ts';
import { policies } from './policy.ts';
import { PiScanner } from './scanner.ts';
import { piTuning } from './tuning.ts';

export const pi: Harness = {
  id: 'pi',
  name: 'pi',
  recognises: ({ type, cwd, message, parentId }) =>
    (type === 'session' && typeof cwd === 'string') ||
    (type === 'message' && isFields(message) && parentId !== undefined),
  sourceOf: jsonLines,
  createScanner: (emit, _source, saved) => new PiScanner(emit, saved),
  createAbridger: () => abridgeEntry,
  createItemiser: () => new PiItemiser(),
  cacheRules: vendorCache,
  policies,
  config: piConfig,
  tuning: piTuning,
  survey,
  findById,
  stores,
  list,
  subagentsOf: () => [],
};
