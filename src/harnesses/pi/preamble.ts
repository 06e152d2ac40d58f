import type { PreambleLayer } from '../../session/events.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { instructionPart, skillListingPart } from '../shared/message-parts.ts';
import { ownedBy, serverOf } from '../shared/owners.ts';
import { type NamedPart, numbered, type Part, toolTitle } from '../shared/parts.ts';

const INSTRUCTIONS = /<project_instructions path="([^"]*)">[\s\S]*?<\/project_instructions>/g;

function sectionParts(name: string, text: string, cwd: string): Part[] {
  if (name === 'skills') return [{ ...skillListingPart(text), listsAll: 'skill' }];
  const own: Part = { category: 'systemPrompt', label: `System prompt: ${toLabel(name)}`, texts: [text] };
  if (name !== 'project_context') return [own];
  const files = [...text.matchAll(INSTRUCTIONS)].map(([whole, path = '']) => instructionPart(path, whole, cwd));
  return [{ ...own, texts: [text.replace(INSTRUCTIONS, '')] }, ...files];
}

function definitionPart(name: string, text: string): NamedPart {
  const server = serverOf(name);
  return {
    id: `tool:${toLabel(name)}`,
    category: server ? 'mcp' : 'systemTools',
    label: `Tool ${toLabel(toolTitle(name))}`,
    owners: server ? ownedBy('mcp', server) : undefined,
    texts: [text],
  };
}

/** A piece of the preamble by its name, with its new text, or null if it is taken out. */
export type Edit = [name: string, text: string | null];

/** What a system message changes. The first has everything. */
export function editsIn({ content, sections, toolsAdded, toolsRemoved }: Fields): Record<PreambleLayer, Edit[]> {
  const nameOf = (tool: unknown) => textOf(tool) || textOf(fieldsOf(tool).name);
  const own = Object.entries({ ...(textOf(content) && { text: content }), ...fieldsOf(sections) });
  return {
    system: own.map(([name, text]) => [name, textOf(text) || null]),
    tools: [
      ...listOf(toolsRemoved).map((tool): Edit => [nameOf(tool), null]),
      ...listOf(toolsAdded).map((tool): Edit => {
        const { name, description, parameters } = fieldsOf(tool);
        return [nameOf(tool), JSON.stringify({ name, description, parameters })];
      }),
    ],
  };
}

/** The same pieces with these edits made, each held as `keep` gives it. */
export function withEdits<Held>(
  pieces: ReadonlyMap<string, Held> | null,
  edits: readonly Edit[],
  keep: (name: string, text: string) => Held,
): Map<string, Held> {
  const edited = new Map(pieces);
  for (const [name, text] of edits)
    if (text === null) edited.delete(toLabel(name));
    else edited.set(toLabel(name), keep(name, text));
  return edited;
}

export const preambleParts = (layer: PreambleLayer, name: string, text: string, cwd: string): NamedPart[] =>
  layer === 'tools'
    ? [definitionPart(name, text)]
    : numbered(sectionParts(name, text, cwd), `section:${toLabel(name)}`);
