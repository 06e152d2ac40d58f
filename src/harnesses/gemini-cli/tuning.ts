import type { Tuning, TuningRequest } from '../../config/tuning.ts';
import { usualCompaction } from '../shared/usual-compaction.ts';
import { geminiFolder } from './discovery.ts';
import { policies } from './policy.ts';

export function tuning({ environment, preferences }: TuningRequest): Tuning {
  const policy = policies(environment)({ id: '', key: geminiFolder(environment), cwd: null });
  const compaction = usualCompaction(policy, preferences);
  return {
    compaction,
    compactingAt: (tokens) => ({
      how: `Set model.compressionThreshold to ${(tokens / compaction.modelWindow).toFixed(2)} in Gemini CLI's settings.json.`,
    }),
    instructionFile: 'GEMINI.md',
  };
}
