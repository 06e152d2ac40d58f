import { join } from 'node:path';
import type { Policy } from '../../analysis/policy.ts';
import { memoizeByText } from '../../collections/memoize.ts';
import type { Prices } from '../../models/model.ts';
import { dollars } from '../../models/prices.ts';
import { resolveModel } from '../../models/resolve.ts';
import type { Environment } from '../../platform/environment.ts';
import { liesIn } from '../../platform/files.ts';
import type { Setup } from '../../session/events.ts';
import type { LoggedRequest } from '../../session/request.ts';
import { countOf, type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import type { SessionPlace } from '../harness.ts';
import { vendorCache } from '../shared/cache-rules.ts';
import { cataloguePrices, clientFile, guessedWindow, windowFrom } from '../shared/catalogue-limits.ts';
import { GITHUB, modelIdOf, nameAtProvider, splitModelId } from '../shared/provider-usage.ts';
import { SHORTENED_SHARE } from '../shared/usual-compaction.ts';
import { stores } from './discovery.ts';
import { agentFolder, type PiSettings, piSettings } from './settings.ts';

const RESERVE_TOKENS = 16_384;
const KEPT_TOKENS = 20_000;
const SUMMARY_TOKENS_KEPT = 1500;

/** The client's rules for renewing a cache, as of 1.12. */
const WARMING = { leastSavingUsd: 0.05, idleChance: 0.15, idleMs: 30 * 60_000, workingMs: 60 * 60_000, share: 0.9 };
/** These think within a budget of tokens, which a renewal cannot repeat. */
const HAS_THINKING_BUDGET = /^claude-(3|[a-z]+-4(-[015])?$)/;

function renewsUntil(request: LoggedRequest, prices: Prices, isWorking: boolean, mode: unknown): number | null {
  const { ttlSeconds, setup, settings, contextTokens } = request;
  if (!ttlSeconds || mode === 'off' || (mode === 'streaming' && !isWorking)) return null;
  if (setup.provider !== 'anthropic' && setup.provider !== GITHUB) return null;
  if (settings.thinking !== 'off' && HAS_THINKING_BUDGET.test(resolveModel(request.model).id)) return null;
  const saving = (isWorking ? 1 : WARMING.idleChance) * (prices.cacheWrite5m - prices.cacheRead) - prices.cacheRead;
  const pause = ttlSeconds * 1000 * WARMING.share;
  const renewals = Math.floor((isWorking ? WARMING.workingMs : WARMING.idleMs) / pause);
  return dollars(contextTokens, saving) < WARMING.leastSavingUsd
    ? null
    : request.sentAt + renewals * pause + ttlSeconds * 1000;
}

/** The user's own entry for a model, laid over that of the catalogue which the client has downloaded. */
function modelEntry([ownPath = '', storePath = '']: readonly string[], provider: string, id: string): Fields {
  const own = fieldsOf(fieldsOf(clientFile(ownPath).providers)[provider]);
  const among = ({ models }: Fields) =>
    listOf(models)
      .map(fieldsOf)
      .find((model) => model.id === id);
  return {
    ...among(fieldsOf(clientFile(storePath)[provider])),
    ...among(own),
    ...fieldsOf(fieldsOf(own.modelOverrides)[id]),
  };
}

/** The client's own catalogue keeps OpenAI's large models below the size from which they cost more. */
function builtInWindow({ model, provider = '' }: Setup): number | null {
  const window = guessedWindow(model, provider);
  const isCapped = provider === 'openai-codex' || (provider === 'openai' && (window ?? 0) >= 1e6);
  return isCapped && model?.startsWith('gpt-') ? 272_000 : window;
}

export function policies(environment: Environment): (session: SessionPlace) => Policy {
  const [folder, own] = [agentFolder(environment), stores(environment)];
  const catalogues = [join(folder, 'models.json'), join(folder, 'models-store.json')];
  const policyIn = memoizeByText((cwd) => policyWith(piSettings(clientFile, folder, cwd || null), catalogues));
  return ({ key, cwd }) => (own.some((store) => liesIn(store, key)) ? policyIn(cwd ?? '') : policyWith(null, []));
}

function policyWith(settings: PiSettings | null, catalogues: readonly string[]): Policy {
  const { compaction: chosen, defaultProvider, defaultModel } = settings?.merged ?? {};
  const compaction = fieldsOf(chosen);
  const usual = { provider: textOf(defaultProvider), model: modelIdOf(textOf(defaultProvider), textOf(defaultModel)) };
  return {
    limits(evidence, override) {
      const setup = evidence.setup.model ? evidence.setup : { ...evidence.setup, ...usual };
      const provider = setup.provider ?? '';
      const name = nameAtProvider(provider, setup.model ?? '');
      const window = countOf(modelEntry(catalogues, provider, name).contextWindow);
      const listed = window ? { window, source: "from the client's list of models" } : null;
      const limits = windowFrom(evidence, override, listed, builtInWindow(setup));
      const { reserveTokens } = {
        ...compaction,
        ...fieldsOf(fieldsOf(compaction.modelOverrides)[`${provider}/${name}`]),
      };
      const compactAt = limits.window - (countOf(reserveTokens) || RESERVE_TOKENS);
      return { ...limits, compactAt: compaction.enabled === false || compactAt <= 0 ? null : compactAt };
    },
    cache: vendorCache,
    commands: { compact: '/compact', takesInstructions: true, clear: '/new' },
    compaction: {
      carriedTokens: (countOf(compaction.keepRecentTokens) || KEPT_TOKENS) + SUMMARY_TOKENS_KEPT,
      keptShare: 0,
      rereadTokens: 0,
      ttlSeconds: null,
      uncachedShare: SHORTENED_SHARE,
    },
    renewsUntil: (request, prices, isWorking) =>
      settings && renewsUntil(request, prices, isWorking, settings.user.cacheWarming),
    clientPrices: memoizeByText((model) =>
      cataloguePrices(fieldsOf(modelEntry(catalogues, ...splitModelId(model)).cost)),
    ),
    isOwn: settings !== null,
    sources: [...(settings?.paths ?? []), ...catalogues],
  };
}
