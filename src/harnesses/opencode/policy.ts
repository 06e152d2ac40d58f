import type { Policy } from '../../analysis/policy.ts';
import { memoizeByText } from '../../collections/memoize.ts';
import { mergeSettings } from '../../config/tuning.ts';
import type { Environment } from '../../platform/environment.ts';
import { liesIn, orElse } from '../../platform/files.ts';
import { countOf, type Fields, fieldsOf } from '../../text/json-values.ts';
import type { SessionPlace } from '../harness.ts';
import { vendorCache } from '../shared/cache-rules.ts';
import { cataloguePrices, clientFile, guessedWindow, windowFrom } from '../shared/catalogue-limits.ts';
import { GITHUB, nameAtProvider, splitModelId } from '../shared/provider-usage.ts';
import { SHORTENED_SHARE } from '../shared/usual-compaction.ts';
import { cataloguePath, databasesOf, opencodeData } from './paths.ts';
import { isVersion2, mergedSettings, settingsLayers } from './settings.ts';
import { splitDatabaseKey } from './stores/database.ts';
import { sessionRow, VERSION_2 } from './stores/session-rows.ts';

const VERSION_1_RESERVE = { mostOutput: 32_000, usual: 20_000 };
const VERSION_2_RESERVE = { share: 0.15, least: 16_000, fromWindow: 32_000 };
/** What version 2 takes for a model with no limits. */
const UNLISTED_WINDOW = 200_000;

/** The user's own entry for a model, laid over that of the catalogue which the client has downloaded. */
function modelEntry(settings: Fields, catalogue: string | null, provider: string, id: string): Fields {
  const among = (providers: unknown) => fieldsOf(fieldsOf(fieldsOf(fieldsOf(providers)[provider]).models)[id]);
  return mergeSettings(among(catalogue && clientFile(catalogue)), among(settings.provider ?? settings.providers));
}

/** The size of the last reply, with its prompt, from which the client compacts. */
function compactionPoint(window: number, { input, output }: Fields, reserved: unknown, version: string | null): number {
  const room = Math.min(window, countOf(input) || window);
  if (isVersion2(version)) {
    const { share, least, fromWindow } = VERSION_2_RESERVE;
    return Math.round(room - Math.max(room * share, room < fromWindow ? 0 : least));
  }
  const reply = Math.min(countOf(output) || Infinity, VERSION_1_RESERVE.mostOutput);
  if (!countOf(input)) return window - reply;
  return room - (typeof reserved === 'number' ? countOf(reserved) : Math.min(VERSION_1_RESERVE.usual, reply));
}

/** OpenAI keeps this much of a window for the reply. */
const OPENAI_OUTPUT_TOKENS = 128_000;

function limitsIn(settings: Fields, catalogue: string | null, isOff: boolean): Policy['limits'] {
  return (evidence, override) => {
    const { model, provider = '', clientVersion } = evidence.setup;
    const limit = fieldsOf(modelEntry(settings, catalogue, provider, nameAtProvider(provider, model ?? '')).limit);
    const listed = countOf(limit.context)
      ? { window: countOf(limit.context), source: "from the client's list of models" }
      : null;
    const guess = guessedWindow(model, provider);
    const limits = windowFrom(
      evidence,
      override,
      listed,
      guess ?? (isVersion2(clientVersion) ? UNLISTED_WINDOW : null),
    );
    const assumed = model?.startsWith('gpt-') ? { input: limits.window - OPENAI_OUTPUT_TOKENS } : {};
    const { auto, reserved } = fieldsOf(settings.compaction);
    const point = compactionPoint(limits.window, override ? {} : listed ? limit : assumed, reserved, clientVersion);
    const isKnown = listed || override || (provider !== GITHUB && (guess || isVersion2(clientVersion)));
    return { ...limits, compactAt: isKnown && !isOff && auto !== false && point > 0 ? point : null };
  };
}

/** The sizes are not fitted: too few sessions have a compaction. Version 1 keeps up to 15,000 tokens word for word. */
const SIZES = { keptShare: 0, rereadTokens: 0, ttlSeconds: null };
const COMPACTIONS = [
  { ...SIZES, carriedTokens: 14_000, uncachedShare: SHORTENED_SHARE },
  { ...SIZES, carriedTokens: 6000 },
] as const;

export function policies(environment: Environment): (session: SessionPlace) => Policy {
  const [folder, databases, catalogue] = [
    opencodeData(environment),
    databasesOf(environment),
    cataloguePath(environment),
  ];
  const isOff = /^(1|true)$/i.test(environment.variables.OPENCODE_DISABLE_AUTOCOMPACT ?? '');
  const foreign = { limits: limitsIn({}, null, false), isOwn: false, sources: [] };
  const ownIn = memoizeByText((cwd) => {
    const sources = settingsLayers(environment, cwd || null).map(({ path }) => path);
    const settings = mergedSettings(sources.map(clientFile), environment);
    const clientPrices = memoizeByText((model) => {
      const { input, output, cache_read, cache_write } = fieldsOf(
        modelEntry(settings, catalogue, ...splitModelId(model)).cost,
      );
      return cataloguePrices({ input, output, cacheRead: cache_read, cacheWrite: cache_write });
    });
    return {
      limits: limitsIn(settings, catalogue, isOff),
      clientPrices,
      isOwn: true,
      sources: [...sources, catalogue],
    };
  });
  return ({ key, cwd }) => {
    const [path, id = ''] = splitDatabaseKey(key) ?? [];
    const generation = path && orElse(() => sessionRow(path, id)?.generation, undefined);
    return {
      ...(databases.includes(path ?? '') || liesIn(folder, path ?? key) ? ownIn(cwd ?? '') : foreign),
      cache: vendorCache,
      commands: { compact: '/compact', takesInstructions: false, clear: '/new' },
      compaction: COMPACTIONS[generation === VERSION_2 ? 1 : 0],
    };
  };
}
