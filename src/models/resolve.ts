import type { Model } from './model.ts';
import { claudeId, dropsReasoning, MODELS } from './table.ts';

const known = new Map(MODELS.map((model) => [model.id, model]));
const resolved = new Map<string, Model>();

/** Strips what gateways and clouds add: `us.anthropic.…-20251101-v1:0`, `…@20251101`, `anthropic/…`, `…[1m]`. */
function canonicalId(id: string): string {
  return id
    .toLowerCase()
    .replace(/^.*[./](?=claude-|gpt-|gemini-)/, '')
    .replace(/-\d{4}-\d\d-\d\d$/, '')
    .replace(/\[1m\]$/, '')
    .replace(/(-\d{8})?(-v\d+(:\d+)?)?(@[\w-]+)?$|-latest$/, '')
    .replace(/^(claude-[a-z]+-\d)\./, '$1-')
    .replace(/^claude-3\./, 'claude-3-')
    .replace(/^(claude-[a-z]+-\d)-0$/, '$1');
}

/** Never guesses from a near match: a newer model of a known family has other prices. */
export function resolveModel(id: string): Model {
  let model = resolved.get(id);
  if (!model) {
    const isLegacyClaude = /claude-[23]/.test(id);
    model = known.get(canonicalId(id)) ?? {
      id,
      name: id,
      window: null,
      tokenizer:
        id.includes('claude') && !isLegacyClaude
          ? 'claude'
          : /gpt|gem(ini|ma)|codex|^o\d/.test(id)
            ? 'o200k'
            : 'claudeEarly',
      dropsThinking: isLegacyClaude || dropsReasoning(id),
      cacheSurvivesEffort: false,
      prices: null,
    };
    resolved.set(id, model);
  }
  return model;
}

/** Finds the model in a client's message such as "Default (Opus 4.6 · …)" or "opus (claude-opus-4-5-20251101)". */
export function findModelInText(text: string): Model | undefined {
  const id = /claude-[\w-]+/.exec(text)?.[0];
  if (id) return resolveModel(id);
  const name = /\b(Opus|Sonnet|Haiku|Fable|Mythos) \d+(\.\d+)?\b/.exec(text)?.[0];
  return name ? resolveModel(claudeId(name)) : undefined;
}

export const isSameModel = (a: string, b: string): boolean => a === b || resolveModel(a).id === resolveModel(b).id;

/** Bedrock and Vertex ids, which differ from the vendor's own in how they treat a change of effort. */
export const isCloudId = (id: string): boolean => /anthropic\.|@/.test(id);
