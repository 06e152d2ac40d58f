import type { CacheRules, Policy } from '../../analysis/policy.ts';
import { memoizeByText } from '../../collections/memoize.ts';
import type { Environment } from '../../platform/environment.ts';
import { liesIn, orElse, readText } from '../../platform/files.ts';
import { parseCommentedJson } from '../../text/commented-json.ts';
import { fieldsOf, numberOf } from '../../text/json-values.ts';
import type { SessionPlace } from '../harness.ts';
import { GEMINI_CACHE } from '../shared/cache-rules.ts';
import { stores } from './discovery.ts';
import { settingsPaths } from './settings.ts';

const USUAL_THRESHOLD = 0.5;

/** The client has these built in. */
export const windowOf = (model: string | null): number => (model?.startsWith('gemma-4') ? 256_000 : 1_048_576);

const thresholdIn = (path: string) =>
  numberOf(fieldsOf(orElse(() => fieldsOf(parseCommentedJson(readText(path))).model, null)).compressionThreshold);

export const CACHE_RULES: CacheRules = () => GEMINI_CACHE;

export function policies(environment: Environment): (session: SessionPlace) => Policy {
  const thresholdAt = memoizeByText(thresholdIn);
  return ({ key, cwd }) => {
    const isOwn = stores(environment).some((store) => liesIn(store, key));
    const sources = isOwn ? settingsPaths(environment, cwd).map(({ path }) => path) : [];
    return policyWith(sources, sources.map(thresholdAt).find((share) => share > 0 && share <= 1) ?? USUAL_THRESHOLD);
  };
}

function policyWith(sources: string[], threshold: number): Policy {
  return {
    limits({ setup, modelPeak }, override) {
      const usual = windowOf(setup.model);
      const window = override ?? Math.max(usual, modelPeak);
      const isAssumed = !override && window > usual;
      const windowSource = override
        ? 'your override'
        : isAssumed
          ? 'assumed: usage outgrew the usual window'
          : 'built into the client';
      return { window, modelWindow: window, windowSource, isAssumed, compactAt: Math.round(window * threshold) };
    },
    cache: CACHE_RULES,
    commands: { compact: '/compress', takesInstructions: false, clear: '/clear' },
    // The sizes are not fitted: too few sessions have a compression.
    compaction: { carriedTokens: 12_000, keptShare: 0.3, rereadTokens: 0, ttlSeconds: null },
    isOwn: sources.length > 0,
    sources,
  };
}
