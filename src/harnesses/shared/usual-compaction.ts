import type { Policy } from '../../analysis/policy.ts';
import type { Preferences } from '../../analysis/preferences.ts';
import { zonesFor } from '../../analysis/zones.ts';
import { evidenceIn, newProof } from '../../session/window-proof.ts';
/** For a new session on the client's usual model, of which nothing is on record yet. */
export function usualCompaction(policy: Policy, preferences: Preferences) {
  const { modelWindow, compactAt } = policy.limits(evidenceIn(newProof()), preferences(null).window);
  return { modelWindow, dumbFrom: zonesFor(modelWindow, preferences(null)).dumbFrom, compactAt, smallest: 0 };
}
