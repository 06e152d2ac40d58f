import type { Tuning, TuningRequest } from '../../config/tuning.ts';
import { usualCompaction } from '../shared/usual-compaction.ts';
import { codexHome } from './paths.ts';
import { policies } from './policy.ts';

export function tuning({ environment, preferences }: TuningRequest): Tuning {
  const policy = policies(environment)({ id: '', key: codexHome(environment), cwd: null });
  const compaction = usualCompaction(policy, preferences);
  return {
    compaction,
    compactingAt: (tokens) => ({
      how: `Put model_auto_compact_token_limit = ${tokens} at the top of Codex's config.toml.`,
      copied: `model_auto_compact_token_limit = ${tokens}`,
    }),
    instructionFile: 'AGENTS.md',
  };
}
