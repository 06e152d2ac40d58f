import { type Fields, fieldsOf, listOf, textOf, textsOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { ownedBy, serverOf } from '../shared/owners.ts';
import { type NamedPart, toolTitle } from '../shared/parts.ts';

/** The system prompt and tool definitions of a request. `tools` is null where the record leaves them out. */
export interface Shape {
  system: string[];
  tools: Fields[] | null;
}

/** A deferred tool's schema is not in the prompt until a search result refers to it. */
const loadedTools = (tools: readonly unknown[]) => tools.map(fieldsOf).filter((tool) => !tool.defer_loading);

export function shapeOfRequest(shape: Fields): Shape {
  return {
    system: listOf(shape.system).map((block) => textOf(fieldsOf(block).text)),
    tools: loadedTools(listOf(shape.tools)),
  };
}

export function shapeOfSnapshot(snapshot: Fields): Shape {
  const tools = Array.isArray(snapshot.tools)
    ? loadedTools(snapshot.tools.map((tool) => fieldsOf(tool).schema ?? tool))
    : null;
  return { system: [textOf(snapshot.cliPrefix), textsOf(snapshot.systemPrompt).join('\n\n')], tools };
}

export const systemParts = (system: string[]): NamedPart[] => [
  { id: 'system', category: 'systemPrompt', label: 'System prompt', texts: system },
];

export function toolParts(tools: Fields[]): NamedPart[] {
  return tools.map((tool) => {
    const name = toLabel(textOf(tool.name));
    const server = serverOf(name);
    return {
      id: `tool:${name}`,
      category: server ? 'mcp' : 'systemTools',
      owners: server ? ownedBy('mcp', server) : undefined,
      label: `Tool ${toolTitle(name)}`,
      texts: [JSON.stringify(tool)],
    };
  });
}
