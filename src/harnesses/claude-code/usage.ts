import { TARIFF } from '../../models/tariff.ts';
import type { Call, Layer, RequestFacts, ResponseFacts } from '../../session/events.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import type { Row } from './row.ts';

const SIDE_ITERATIONS: unknown[] = ['advisor_message', 'compaction'];
const DIAGNOSES = new Map<unknown, Layer>([
  ['tools_changed', 'tools'],
  ['system_changed', 'system'],
  ['messages_changed', 'messages'],
]);

/** With several iterations the top-level figures are sums, and an advisor's or a summary's prompt is not this conversation's. */
function ownUsage(usage: Fields): Fields {
  const iterations = listOf(usage.iterations);
  // A response that only compacts has nothing at the top level.
  if (iterations.length < 2) return endsInCompaction(usage) && !promptTokensOf(usage) ? fieldsOf(iterations[0]) : usage;
  return iterations.map(fieldsOf).findLast(({ type }) => !SIDE_ITERATIONS.includes(type)) ?? usage;
}

const endsInCompaction = (usage: Fields): boolean =>
  usage.iterations !== undefined && fieldsOf(listOf(usage.iterations).at(-1)).type === 'compaction';

const promptTokensOf = (usage: Fields): number =>
  countOf(usage.input_tokens) + countOf(usage.cache_read_input_tokens) + countOf(usage.cache_creation_input_tokens);

const webSearchesOf = (usage: Fields) => countOf(fieldsOf(usage.server_tool_use).web_search_requests);

/** The prompt's figures. `reported` is the usage that `usage` is an iteration of. */
function figures(usage: Fields, reported: Fields) {
  const cacheReadTokens = countOf(usage.cache_read_input_tokens);
  const cacheWriteTokens = countOf(usage.cache_creation_input_tokens);
  const tiers = fieldsOf(usage.cache_creation ?? reported.cache_creation);
  const hourWriteTokens = Math.min(cacheWriteTokens, countOf(tiers.ephemeral_1h_input_tokens));
  return {
    contextTokens: promptTokensOf(usage),
    cacheReadTokens,
    cacheWriteTokens,
    hourWriteTokens,
    cachedTokens: cacheReadTokens + cacheWriteTokens,
    ttlSeconds: !cacheWriteTokens ? null : hourWriteTokens ? 3600 : 300,
  };
}

/** What is known of a call apart from its usage. `tariff` is what its endpoint shows. */
export type Origin = Pick<Call, 'model' | 'fingerprint' | 'sentAt' | 'tariff'>;

const tariffOf = (reported: Fields, endpoint: number) =>
  endpoint | (reported.speed === 'fast' ? TARIFF.fast : 0) | (reported.inference_geo === 'us' ? TARIFF.usOnly : 0);

/** The iterations other than the answer. An attempt that was declined before any output is not billed. */
function otherIterations(reported: Fields, origin: Origin): Call[] {
  const [own, iterations] = [ownUsage(reported), listOf(reported.iterations).map(fieldsOf)];
  const fallbackAt = iterations.findIndex(({ type }) => type === 'fallback_message');
  return iterations.flatMap((call, index) => {
    const isAnswer = call === own || (own === reported && !SIDE_ITERATIONS.includes(call.type));
    if (isAnswer || (index < fallbackAt && call.type === 'message' && !countOf(call.output_tokens))) return [];
    const model = toLabel(textOf(call.model)) || origin.model;
    // An advisor answers at its usual speed.
    const tariff = tariffOf(reported, origin.tariff) & (call.type === 'advisor_message' ? ~TARIFF.fast : -1);
    const fingerprint = digestOf(`${origin.fingerprint}+${index}`);
    return {
      ...figures(call, {}),
      sentAt: origin.sentAt,
      model,
      tariff,
      fingerprint,
      outputTokens: countOf(call.output_tokens),
    };
  });
}

export const contextTokensOf = (reported: Fields): number => promptTokensOf(ownUsage(reported));

const mix = (digest: number, count: unknown) => (Math.imul(digest, 1_000_003) + countOf(count)) | 0;

/**
 * What an assistant's message says, apart from its blocks. Messages come in many shapes, and reading fields from those is
 * slow, so each is read once.
 */
export class Reply {
  readonly id: string;
  readonly model: string;
  readonly contextTokens: number;
  /** Differs where its model or a figure of its prompt does. */
  readonly digest: number;
  readonly isStreaming: boolean;
  /** The provider compacted the conversation after it answered, or in place of an answer. */
  readonly endsInCompaction: boolean;
  readonly speed: unknown;

  readonly #reported: Fields;
  readonly #iterations: readonly unknown[];
  readonly #prompt: ReturnType<typeof figures>;
  readonly #tariff: number;
  readonly #response: ResponseFacts;

  constructor({ id, model, usage, stop_reason: reason, diagnostics }: Fields) {
    const reported = fieldsOf(usage);
    const [iterations, own] = [listOf(reported.iterations), ownUsage(reported)];
    const prompt = figures(own, reported);
    this.id = textOf(id);
    this.model = textOf(model);
    this.contextTokens = prompt.contextTokens;
    this.isStreaming = !reason;
    this.endsInCompaction = endsInCompaction(reported);
    this.speed = reported.speed;
    this.#reported = reported;
    this.#iterations = iterations;
    this.#prompt = prompt;
    this.#tariff = tariffOf(reported, 0);
    let digest = mix(mix(digestOf(this.model) | 0, prompt.contextTokens), prompt.cacheReadTokens);
    digest = mix(mix(mix(digest, prompt.cacheWriteTokens), prompt.hourWriteTokens), this.#tariff);
    // An abridged row may have lost an iteration that only repeats the usage.
    this.digest = mix(digest, iterations.length > 1 || this.endsInCompaction ? iterations.length : 0);
    this.#response = {
      answeredAt: 0,
      outputTokens: countOf(own.output_tokens),
      // Clients fill in 0 where the API gave no count.
      thinkingTokens: countOf(fieldsOf(own.output_tokens_details).thinking_tokens) || null,
      webSearches: webSearchesOf(reported),
      outcome: !reason ? null : reason === 'tool_use' || reason === 'pause_turn' ? 'callsTools' : 'endsTurn',
      diagnosis: DIAGNOSES.get(fieldsOf(fieldsOf(diagnostics).cache_miss_reason).type) ?? null,
    };
  }

  response(answeredAt: number): ResponseFacts {
    return { ...this.#response, answeredAt };
  }

  /** Field by field, since there is one for each request of a scan. */
  request(known: Known): RequestFacts {
    const [reported, iterations, prompt] = [this.#reported, this.#iterations, this.#prompt];
    const sideCalls = iterations.length ? otherIterations(reported, known) : undefined;
    const compactedAt = iterations.findIndex((call) => fieldsOf(call).type === 'compaction');
    return {
      id: known.id,
      model: known.model,
      fingerprint: known.fingerprint,
      sentAt: known.sentAt,
      change: known.change,
      settings: known.settings,
      isReplayed: known.isReplayed,
      tariff: known.tariff | this.#tariff,
      contextTokens: prompt.contextTokens,
      cacheReadTokens: prompt.cacheReadTokens,
      cacheWriteTokens: prompt.cacheWriteTokens,
      hourWriteTokens: prompt.hourWriteTokens,
      cachedTokens: prompt.cachedTokens,
      ttlSeconds: prompt.ttlSeconds,
      sideCalls: sideCalls?.length ? sideCalls : undefined,
      isCompacted: compactedAt >= 0 && compactedAt < iterations.indexOf(ownUsage(reported)),
    };
  }
}

type Known = Origin & Pick<RequestFacts, 'id' | 'change' | 'settings' | 'isReplayed'>;

/** All that was billed for a call outside the conversation. */
export function sideCallsIn(reported: Fields, origin: Origin): Call[] {
  const own = ownUsage(reported);
  const call = {
    ...figures(own, reported),
    ...origin,
    tariff: tariffOf(reported, origin.tariff),
    outputTokens: countOf(own.output_tokens),
    webSearches: webSearchesOf(reported),
  };
  return [...(call.contextTokens ? [call] : []), ...otherIterations(reported, origin)];
}

/** The options on a response's row that are part of what the cache matches. */
export function rowSettings(row: Row, { speed }: Reply, effort: string | null): Record<string, string> {
  const settings: Record<string, string> = {};
  if (effort) settings.effort = effort;
  if (speed) settings.speed = speed === 'fast' ? 'fast' : 'standard';
  if (row.promptCacheRequested) settings.caching = row.promptCacheRequested === 'off' ? 'off' : 'on';
  return settings;
}
