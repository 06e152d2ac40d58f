import { jsonLines } from '../../sources/json-lines.ts';
import { isFields, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import type { Harness } from '../harness.ts';
import { abridge } from './abridge.ts';
import { codexConfig } from './config.ts';
import { findById, list, running, subagentsOf, survey } from './discovery.ts';
import { CodexItemiser } from './itemiser.ts';
import { threadIdOf } from './paths.ts';
import { CACHE_RULE, policies } from './policy.ts';
import { CodexScanner } from './scanner.ts';

const RECORD_TYPES = ['session_meta', 'response_item', 'event_msg', 'turn_context'];

export const codex: Harness = {
  id: 'codex',
  name: 'Codex',
  recognises: (record) => RECORD_TYPES.includes(textOf(record.type)) && isFields(record.payload),
  sourceOf: jsonLines,
  createScanner: (emit, source, saved) => new CodexScanner(emit, source, saved),
  createAbridger: () => abridge,
  mentionsSubagent: (line) => line.includes('"SubAgentActivity"') || line.includes('"collab_agent_spawn_end"'),
  createItemiser: () => new CodexItemiser(),
  unsupported: (path) =>
    path.endsWith('.jsonl.zst')
      ? { id: toLabel(threadIdOf(path)), reason: 'Codex has compressed it; unpack a copy with zstd -d' }
      : undefined,
  cacheRule: CACHE_RULE,
  policies,
  config: codexConfig,
  survey,
  findById,
  list,
  subagentsOf,
  running,
};
