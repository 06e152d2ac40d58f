import type { Policy } from '../../analysis/policy.ts';
import type { Environment } from '../../platform/environment.ts';
import { liesIn } from '../../platform/files.ts';
import type { SessionPlace } from '../harness.ts';
import { vendorCache } from '../shared/cache-rules.ts';
import { windowFrom } from '../shared/catalogue-limits.ts';
import { sessionsFolder } from './discovery.ts';

/** Compaction starts in the background here, by the client's own estimate. */
const COMPACTION_SHARE = 0.8;
/** The smallest that the client has been seen to use. The model's own window says nothing of it. */
export const ASSUMED_WINDOW = 128_000;

const POLICY: Omit<Policy, 'isOwn'> = {
  limits(evidence, override) {
    const window = evidence.setup.recordedWindow;
    const recorded = window ? { window, source: 'recorded by the client' } : null;
    const limits = windowFrom(evidence, override, recorded, ASSUMED_WINDOW);
    return { ...limits, compactAt: Math.round(limits.window * COMPACTION_SHARE) };
  },
  cache: vendorCache,
  commands: { compact: '/compact', takesInstructions: true, clear: '/new' },
  // The sizes are not fitted: too few sessions have a compaction.
  compaction: { carriedTokens: 4000, keptShare: 0, rereadTokens: 0, ttlSeconds: null },
  sources: [],
};

export const policies =
  (environment: Environment) =>
  ({ key }: SessionPlace): Policy => ({ ...POLICY, isOwn: liesIn(sessionsFolder(environment), key) });
