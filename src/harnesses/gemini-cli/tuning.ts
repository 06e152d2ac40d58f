import type { Tuning, TuningRequest } from '../../config/tuning.ts';
import { usualCompaction } from '../shared/usual-compaction.ts';
import { geminiFolder } from './discovery.ts';
import { policies } from './policy.ts';

export function tuning({ environment, preferences }: TuningRequest): Tuning {
  const policy = policies(environment)({ id: '', key: geminiFolder(environment), cwd: null });
  const compaction = usualCompaction(policy, preferences);
  const shareOf = (tokens: number) => (tokens / compaction.modelWindow).toFixed(2);
  return {
    compaction,
    compactingAt: (tokens) => ({
      how: `Set model.compressionThreshold to ${shareOf(tokens)} in Gemini CLI's settings.json.`,
      copied: `"compressionThreshold": ${shareOf(tokens)}`,
    }),
    instructionFile: 'GEMINI.md',
  };
}
