import type { Policy } from '../../analysis/policy.ts';
import type { Preferences } from '../../analysis/preferences.ts';
import { zonesFor } from '../../analysis/zones.ts';
import type { Tuning } from '../../config/tuning.ts';
import { evidenceIn, newProof } from '../../session/window-proof.ts';

/** For a new session on the client's usual model, of which nothing is on record yet. */
export function usualCompaction(policy: Policy, preferences: Preferences) {
  const { modelWindow, compactAt } = policy.limits(evidenceIn(newProof()), preferences(null).window);
  return { modelWindow, dumbFrom: zonesFor(modelWindow, preferences(null)).dumbFrom, compactAt, smallest: 0 };
}

/** What is left of a conversation when each tool result is cut to 2,000 characters: 30% to 79% in three long sessions. */
export const SHORTENED_SHARE = 0.6;

export const fixedTuning = (name: string, reason: string): Tuning => ({
  compaction: null,
  note: `Compacting sooner was not tried for ${name}: ${reason}.`,
  compactingAt: () => ({ how: '' }),
  instructionFile: 'AGENTS.md',
});
