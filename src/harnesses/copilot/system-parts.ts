import { groupBy } from '../../collections/group-by.ts';
import type { Category } from '../../session/categories.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, type Fields, fieldsOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { estimateBy } from '../../tokens/estimate.ts';
import { skillListingPart } from '../shared/message-parts.ts';
import { type NamedPart, numbered, type Part } from '../shared/parts.ts';
import type { Fingerprint } from '../shared/prefix-change.ts';

const SECTION =
  /<custom_instruction>[\s\S]*?<\/custom_instruction>|<available_skills>\s*<skill>[\s\S]*?<\/available_skills>/g;

/** The text does not say which file an instruction came from, so it goes by its opening. */
function sectionPart(text: string): Part {
  if (text.startsWith('<available_skills>')) return skillListingPart(text);
  const opening = text.slice('<custom_instruction>'.length, 200).trim().split('\n')[0] ?? '';
  return { category: 'memory', label: `Instructions: ${toLabel(opening, 50)}`, texts: [text] };
}

export const systemParts = (text: string): NamedPart[] => [
  { id: 'system', category: 'systemPrompt', label: 'System prompt', texts: [text.replace(SECTION, '')] },
  ...numbered(
    [...text.matchAll(SECTION)].map(([section]) => sectionPart(section)),
    'section',
  ),
];

const PIECE_NAMES: Partial<Record<Category, string>> = { memory: 'instruction files', skills: 'the skill listing' };

export const systemTextFingerprint = (text: string): Fingerprint =>
  new Map(
    groupBy(systemParts(text), ({ category }) => PIECE_NAMES[category] ?? "the client's own text").map(
      ([name, parts]) => [name, digestOf(parts.flatMap(({ texts }) => texts))],
    ),
  );

/** The client records only its own estimate of their size. */
export const toolDefinitionsPart = (tokens: number): NamedPart => ({
  id: 'tool:all',
  category: 'systemTools',
  label: "Tool definitions, with MCP servers' and agents'",
  texts: [],
  unseen: estimateBy(() => tokens),
  isOpaque: true,
});

export const toolTokensIn = (data: Fields): number =>
  countOf(fieldsOf(data.usage).toolTokenCount ?? data.toolDefinitionsTokens);
