import type { CacheRules, Policy } from '../../analysis/policy.ts';
import { memoizeByText } from '../../collections/memoize.ts';
import type { Environment } from '../../platform/environment.ts';
import { liesIn, orElse, readText, statIfAny } from '../../platform/files.ts';
import type { Setup } from '../../session/events.ts';
import { formatLimit } from '../../text/format.ts';
import { countOf, type Fields } from '../../text/json-values.ts';
import { library } from '../../text/libraries.ts';
import type { SessionPlace } from '../harness.ts';
import { OPENAI_CACHE } from '../shared/cache-rules.ts';
import { isAtLeast } from '../shared/versions.ts';
import { COMPACT_SHARE, isInCatalogue, USABLE_SHARE, usableWindow } from './catalogue.ts';
import { codexHome } from './paths.ts';
import { inlineProfileOf, PROFILE_FILES_SINCE, readSettings, type Settings } from './settings.ts';

/** The client leaves this much out of its own percentage. */
const BASELINE_TOKENS = 12_000;
const [LIMIT_KEY, WINDOW_KEY] = ['model_auto_compact_token_limit', 'model_context_window'];

export const CACHE_RULES: CacheRules = () => OPENAI_CACHE;

function tomlAt(path: string): Fields {
  return statIfAny(path) ? orElse<Fields>(() => library('smol-toml').parse(readText(path)), {}) : {};
}

export function policies(environment: Environment): (session: SessionPlace) => Policy {
  const home = codexHome(environment);
  const files = { toml: memoizeByText(tomlAt), exists: (path: string) => statIfAny(path) !== undefined };
  const policyIn = memoizeByText((cwd) => policyWith(readSettings(files, home, cwd || null)));
  return ({ key, cwd }) => (liesIn(home, key) ? policyIn(cwd ?? '') : policyWith(null));
}

/** A rollout does not name its profile, so only one that an earlier client selected in config.toml is known. */
function chosen(key: string, settings: Settings | null, { clientVersion }: Setup): number {
  const layers = (settings?.layers ?? []).flatMap((layer) =>
    layer === settings?.user && !isAtLeast(clientVersion, PROFILE_FILES_SINCE)
      ? [inlineProfileOf(layer), layer.values]
      : [layer.values],
  );
  return countOf(layers.find((values) => key in values)?.[key]);
}

function policyWith(settings: Settings | null): Policy {
  const windowOf = (setup: Setup) =>
    setup.recordedWindow ?? usableWindow(setup.model, chosen(WINDOW_KEY, settings, setup));
  return {
    limits({ setup, modelPeak }, override) {
      const own = setup.recordedWindow ?? Math.max(windowOf(setup), modelPeak);
      const window = override ?? own;
      const isListed = isInCatalogue(setup.model) && modelPeak < own;
      const isAssumed = !override && !setup.recordedWindow && !isListed;
      const stated = setup.recordedWindow ? 'recorded by the client' : 'built into the client';
      const usualLimit = Math.round(((setup.recordedWindow ?? window) / USABLE_SHARE) * COMPACT_SHARE);
      return {
        window,
        modelWindow: window,
        windowSource: override ? 'your override' : isAssumed ? 'assumed: the rollout does not say' : stated,
        isAssumed,
        compactAt: Math.min(chosen(LIMIT_KEY, settings, setup) || Infinity, window, usualLimit),
      };
    },
    cache: CACHE_RULES,
    commands: { compact: '/compact', takesInstructions: false, clear: '/new' },
    compaction: { carriedTokens: 3000, keptShare: 0, rereadTokens: 2500, ttlSeconds: null },
    ownGauge({ contextTokens, outputTokens }, setup) {
      const window = windowOf(setup);
      const left =
        (window - Math.max(contextTokens + outputTokens, BASELINE_TOKENS)) / Math.max(1, window - BASELINE_TOKENS);
      return `Codex shows ${Math.max(0, Math.round(100 * left))}% left, because it does not count the first ${formatLimit(BASELINE_TOKENS)}`;
    },
    isOwn: settings !== null,
    sources: settings?.layers.map(({ path }) => path) ?? [],
  };
}
