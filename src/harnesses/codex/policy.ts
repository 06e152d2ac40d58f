import { join } from 'node:path';
import type { CacheRule, Policy } from '../../analysis/policy.ts';
import { memoizeByText } from '../../collections/memoize.ts';
import type { Environment } from '../../platform/environment.ts';
import { liesIn, orElse, readText } from '../../platform/files.ts';
import { countOf, type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { library } from '../../text/libraries.ts';
import type { SessionPlace } from '../harness.ts';
import { codexHome } from './paths.ts';

/** The recorded window is this share of the catalogue's, and the client compacts at another share of that. */
export const USABLE_SHARE = 0.95;
const COMPACT_SHARE = 0.9;
export const USUAL_WINDOW = 258_400;
/** The client leaves this much out of its own percentage. */
const BASELINE_TOKENS = 12_000;

/** The settings of the profile that config.toml selects, which beat its own. */
export const profileOf = (config: Fields): Fields => fieldsOf(fieldsOf(config.profiles)[textOf(config.profile)]);

function chosenCompactLimit(path: string): number {
  const text = orElse(() => readText(path), '');
  const key = 'model_auto_compact_token_limit';
  const values = text.includes(key) ? orElse(() => library('smol-toml').parse(text), {}) : {};
  return countOf(profileOf(values)[key] ?? fieldsOf(values)[key]);
}

/** Of real requests, 12% missed after 5 to 10 idle minutes, 37% after 10 to 30, and 63% or more after that. */
export const CACHE_RULE: CacheRule = {
  missTokens: 1024,
  missShare: 0.5,
  idleRisk: { from: 300, medium: 600, high: 1800 },
};

export function policies(environment: Environment): (session: SessionPlace) => Policy {
  const home = codexHome(environment);
  const limitIn = memoizeByText(chosenCompactLimit);
  return ({ key }) => {
    const sources = liesIn(home, key) ? [join(home, 'config.toml')] : [];
    return policyWith(sources, sources.map(limitIn)[0]);
  };
}

function policyWith(sources: string[], chosen: number | undefined): Policy {
  return {
    limits({ setup, modelPeak }, override) {
      const window = override ?? setup.recordedWindow ?? Math.max(USUAL_WINDOW, modelPeak);
      const isAssumed = !override && !setup.recordedWindow;
      const windowSource = override
        ? 'your override'
        : isAssumed
          ? 'assumed: the rollout does not say'
          : 'recorded by the client';
      return {
        window,
        modelWindow: window,
        windowSource,
        isAssumed,
        compactAt: Math.min(
          chosen || Infinity,
          window,
          Math.round(((setup.recordedWindow ?? window) / USABLE_SHARE) * COMPACT_SHARE),
        ),
      };
    },
    cache: CACHE_RULE,
    commands: { compact: '/compact', takesInstructions: false, clear: '/new' },
    ownGauge({ contextTokens, outputTokens }, setup) {
      const window = setup.recordedWindow ?? USUAL_WINDOW;
      const left =
        (window - Math.max(contextTokens + outputTokens, BASELINE_TOKENS)) / Math.max(1, window - BASELINE_TOKENS);
      return `Codex says ${Math.max(0, Math.round(100 * left))}% left`;
    },
    isOwn: sources.length > 0,
    sources,
  };
}
