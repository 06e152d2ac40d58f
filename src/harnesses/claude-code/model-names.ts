import { isSameModel, resolveModel } from '../../models/resolve.ts';
import { MODELS } from '../../models/table.ts';
import { textOf } from '../../text/json-values.ts';
import type { ClientSettings } from './settings.ts';

const FAMILIES = new Map([
  ['default', 'opus'],
  ['best', 'fable'],
  ['opusplan', 'sonnet'],
]);

const LONG_SUFFIX = /\[1m\]$/i;
export const hasLongSuffix = (name: string): boolean => LONG_SUFFIX.test(name);
export const withoutLongSuffix = (name: string): string => name.replace(LONG_SUFFIX, '');

/** What the settings give a new session; empty if they leave it to the client. */
export const chosenModel = (settings: ClientSettings): string =>
  settings.variable('ANTHROPIC_MODEL') || textOf(settings.get('model')) || settings.variable('ANTHROPIC_DEFAULT_MODEL');

/** `sonnet` means the newest Sonnet, unless a variable pins it. A cloud's own name stands for the model that it is mapped to. */
export function withoutAlias(asked: string, settings: ClientSettings): string {
  const name = withoutLongSuffix(asked);
  const family = FAMILIES.get(name.toLowerCase()) ?? name.toLowerCase();
  const newest = /^[a-z]+$/.test(family) && MODELS.find(({ id }) => id.startsWith(`claude-${family}-`));
  const id = newest
    ? withoutLongSuffix(settings.variable(`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`)) || newest.id
    : name;
  return Object.entries(settings.merged('modelOverrides')).find(([, own]) => own === id)?.[0] ?? id;
}

const isClaudeId = (name: string) => /^claude-(\d-\d-[a-z]+|[a-z]+(-\d+)+)$/.test(resolveModel(name).id);

/**
 * Whether the model in a status payload is another than the one that has been answering. The payload has whatever the
 * user typed, such as a label, an alias or an ARN, and a gateway may answer as anything, so only two real ids can differ.
 */
export function isModelSwitch(named: string, answering: string | null): boolean {
  const id = withoutLongSuffix(named);
  return answering ? isClaudeId(id) && isClaudeId(answering) && !isSameModel(id, answering) : id !== '';
}
