import { jsonLines } from '../../sources/json-lines.ts';
import { isFields, textOf } from '../../text/json-values.ts';
import type { Harness } from '../harness.ts';
import { vendorCache } from '../shared/cache-rules.ts';
import { fixedTuning } from '../shared/usual-compaction.ts';
import { abridgeEvent } from './abridge.ts';
import { copilotConfig } from './config.ts';
import { findById, list, running, sessionsFolder, survey } from './discovery.ts';
import { CopilotItemiser } from './itemiser.ts';
import { policies } from './policy.ts';
import { CopilotScanner } from './scanner.ts';

export const copilot: Harness = {
  id: 'copilot',
  name: 'Copilot CLI',
  recognises: ({ type, data, timestamp }) =>
    /^(session|user|assistant|tool)\.\w+$/.test(textOf(type)) && isFields(data) && timestamp !== undefined,
  sourceOf: jsonLines,
  createScanner: (emit, _source, saved) => new CopilotScanner(emit, saved),
  createAbridger: () => abridgeEvent,
  createItemiser: () => new CopilotItemiser(),
  cacheRules: vendorCache,
  policies,
  config: copilotConfig,
  tuning: () => fixedTuning('Copilot CLI', 'it has no setting for that'),
  survey,
  findById,
  stores: (environment) => [sessionsFolder(environment)],
  list,
  subagentsOf: () => [],
  running,
  registryOf: sessionsFolder,
};
