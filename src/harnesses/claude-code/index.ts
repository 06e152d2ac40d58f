import { jsonLines } from '../../sources/json-lines.ts';
import { textOf } from '../../text/json-values.ts';
import type { Harness } from '../harness.ts';
import { createAbridger } from './abridge.ts';
import { claudeCodeConfig } from './config/index.ts';
import { findById, list, stores, survey } from './discovery.ts';
import { ClaudeCodeItemiser } from './itemiser.ts';
import { registryFolder } from './paths.ts';
import { limitsHint, loadLimitReadings } from './plan-limits.ts';
import { CACHE_RULES, policies } from './policy.ts';
import { running } from './running-sessions.ts';
import { ClaudeCodeScanner } from './scanner.ts';
import { sideCallsOf, subagentsOf } from './subagent-files.ts';
import { tuning } from './tuning.ts';

const BOOKKEEPING_KEYS = ['sessionId', 'leafUuid', 'messageId'];

export const claudeCode: Harness = {
  id: 'claude-code',
  name: 'Claude Code',
  recognises: (record) =>
    textOf(record.type) !== '' &&
    ('parentUuid' in record ||
      ('uuid' in record && 'message' in record) ||
      BOOKKEEPING_KEYS.some((key) => key in record)),
  sourceOf: jsonLines,
  createScanner: (emit, _source, saved) => new ClaudeCodeScanner(emit, saved),
  createAbridger,
  createItemiser: () => new ClaudeCodeItemiser(),
  cacheRules: CACHE_RULES,
  policies,
  config: claudeCodeConfig,
  tuning,
  survey,
  findById,
  stores,
  list,
  subagentsOf,
  sideCallsOf,
  running,
  registryOf: registryFolder,
  limits: { saved: loadLimitReadings, hint: limitsHint },
};
