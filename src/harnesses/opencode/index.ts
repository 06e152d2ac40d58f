import type { Harness } from '../harness.ts';
import { vendorCache } from '../shared/cache-rules.ts';
import { fixedTuning } from '../shared/usual-compaction.ts';
import { opencodeConfig } from './config/index.ts';
import { faults, findById, list, subagentsOf, survey } from './discovery.ts';
import { OpenCodeItemiser } from './itemiser.ts';
import { opencodeData, opencodeSource } from './paths.ts';
import { policies } from './policy.ts';
import { OpenCodeScanner } from './scanner.ts';
import { splitDatabaseKey } from './stores/database.ts';
import { isDatabase, isExport, isStoredSession } from './stores/files.ts';

export const opencode: Harness = {
  id: 'opencode',
  name: 'OpenCode',
  recognises: (record) => 'opencodeSession' in record,
  claims: (path) => splitDatabaseKey(path) !== null || isStoredSession(path) || isExport(path) || isDatabase(path),
  sourceOf: opencodeSource,
  createScanner: (emit, _source, saved) => new OpenCodeScanner(emit, saved),
  createItemiser: () => new OpenCodeItemiser(),
  cacheRules: vendorCache,
  policies,
  config: opencodeConfig,
  tuning: () => fixedTuning('OpenCode', 'no setting for that is known to work in every version'),
  survey,
  findById,
  stores: (environment) => [opencodeData(environment)],
  list,
  faults,
  subagentsOf,
};
