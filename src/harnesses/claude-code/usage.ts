import type { Layer, RequestFacts, ResponseFacts, Usage } from '../../session/events.ts';
import { countOf, type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import type { Row } from './row.ts';

const DATA_RESIDENCY_FACTOR = 1.1;
const DIAGNOSES = new Map<unknown, Layer>([
  ['tools_changed', 'tools'],
  ['system_changed', 'system'],
  ['messages_changed', 'messages'],
]);

/** With several iterations the top-level figures are sums, and an advisor's prompt is not this conversation's. */
function ownUsage(usage: Fields): Fields {
  const iterations = listOf(usage.iterations);
  if (iterations.length < 2) return usage;
  return iterations.map(fieldsOf).findLast((iteration) => iteration.type !== 'advisor_message') ?? usage;
}

function figures(usage: Fields, tiers: unknown): Omit<Usage, 'model' | 'outputTokens'> {
  const cacheReadTokens = countOf(usage.cache_read_input_tokens);
  const cacheWriteTokens = countOf(usage.cache_creation_input_tokens);
  return {
    contextTokens: countOf(usage.input_tokens) + cacheReadTokens + cacheWriteTokens,
    cacheReadTokens,
    cacheWriteTokens,
    hourWriteTokens: Math.min(cacheWriteTokens, countOf(fieldsOf(tiers).ephemeral_1h_input_tokens)),
  };
}

function sideCalls(reported: Fields, own: Fields, model: string): Usage[] | undefined {
  if (own === reported) return undefined;
  return listOf(reported.iterations)
    .map(fieldsOf)
    .filter((call) => call !== own)
    .map((call) => ({
      ...figures(call, call.cache_creation),
      model: toLabel(textOf(call.model)) || model,
      outputTokens: countOf(call.output_tokens),
    }));
}

type PromptUsage = Omit<RequestFacts, 'id' | 'model' | 'sentAt' | 'change' | 'settings'>;

export function promptUsage(reported: Fields, model: string): PromptUsage {
  const usage = ownUsage(reported);
  const { contextTokens, cacheReadTokens, cacheWriteTokens, hourWriteTokens } = figures(
    usage,
    usage.cache_creation ?? reported.cache_creation,
  );
  return {
    contextTokens,
    cacheReadTokens,
    cacheWriteTokens,
    hourWriteTokens,
    cachedTokens: cacheReadTokens + cacheWriteTokens,
    ttlSeconds: !cacheWriteTokens ? null : hourWriteTokens ? 3600 : 300,
    priceFactor: reported.speed === 'fast' ? null : reported.inference_geo === 'us' ? DATA_RESIDENCY_FACTOR : 1,
    sideCalls: sideCalls(reported, usage, model),
  };
}

export function responseFacts(message: Fields, answeredAt: number): ResponseFacts {
  const usage = ownUsage(fieldsOf(message.usage));
  const reason = message.stop_reason;
  return {
    answeredAt,
    outputTokens: countOf(usage.output_tokens),
    // Clients fill in 0 where the API gave no count.
    thinkingTokens: countOf(fieldsOf(usage.output_tokens_details).thinking_tokens) || null,
    outcome: !reason ? null : reason === 'tool_use' || reason === 'pause_turn' ? 'callsTools' : 'endsTurn',
    diagnosis: DIAGNOSES.get(fieldsOf(fieldsOf(message.diagnostics).cache_miss_reason).type) ?? null,
  };
}

/** The options on a response's row that are part of what the cache matches. */
export function rowSettings(row: Row, effort: string | null): Record<string, string> {
  const settings: Record<string, string> = {};
  const { speed } = fieldsOf(fieldsOf(row.message).usage);
  if (effort) settings.effort = effort;
  if (speed) settings.speed = speed === 'fast' ? 'fast' : 'standard';
  if (row.promptCacheRequested) settings.caching = row.promptCacheRequested === 'off' ? 'off' : 'on';
  return settings;
}
