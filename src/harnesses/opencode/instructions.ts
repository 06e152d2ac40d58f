import { serverKey } from '../../config/config.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { instructionPart, skillListingPart } from '../shared/message-parts.ts';
import { ownedBy } from '../shared/owners.ts';
import { type NamedPart, numbered, type Part } from '../shared/parts.ts';

const MCP_GUIDANCE = 'core/mcp-guidance';

function partsFor(key: string, value: unknown, cwd: string): Part[] {
  const entries = listOf(value).map(fieldsOf);
  const serverPart = (server: string, label: string, text: string): Part => ({
    category: 'mcp',
    label: toLabel(`${server}: ${label}`),
    owners: ownedBy('mcp', serverKey(server)),
    texts: [text],
  });
  switch (key) {
    case 'core/instructions':
      return entries.map(({ path, content }) =>
        instructionPart(textOf(path), `Instructions from: ${textOf(path)}\n${textOf(content)}`, cwd),
      );
    case 'core/skill-guidance': {
      const tagged = (skill: Fields) =>
        ['id', 'name', 'description'].map((tag) => `    <${tag}>${textOf(skill[tag])}</${tag}>\n`).join('');
      return [
        {
          ...skillListingPart(entries.map((skill) => `  <skill>\n${tagged(skill)}  </skill>\n`).join('')),
          listsAll: 'skill',
        },
      ];
    }
    case MCP_GUIDANCE:
      return entries.map(({ server, instructions }) =>
        serverPart(textOf(server), 'instructions', textOf(instructions)),
      );
    case 'core/codemode':
      return listOf(fieldsOf(value).namespaces).map((namespace) => {
        const { name, entries: tools } = fieldsOf(namespace);
        const text = listOf(tools)
          .map((tool) => textOf(fieldsOf(tool).line))
          .join('\n');
        return name === 'opencode'
          ? { category: 'systemTools', label: 'Catalogue of tools', texts: [text] }
          : serverPart(textOf(name), 'catalogue of tools', text);
      });
    default:
      return [
        {
          category: 'systemPrompt',
          label: toLabel(`System prompt: ${key.replace('core/', '')}`),
          texts: [textOf(value) || JSON.stringify(value ?? '')],
        },
      ];
  }
}

/** What version 2 records of its system prompt. Its own text and its tools' definitions are not among it. */
export const recordedInstructions = (instructions: Fields, cwd: string): NamedPart[] =>
  Object.entries(instructions).flatMap(([key, value]) => numbered(partsFor(key, value, cwd), toLabel(key)));

/** The kinds of config that a change to these keys gives again. */
export const kindsChangedBy = (keys: readonly string[]): string[] =>
  keys.flatMap((key) =>
    key === 'core/instructions'
      ? 'memory'
      : key === 'core/skill-guidance'
        ? 'skill'
        : key === MCP_GUIDANCE
          ? 'mcp'
          : [],
  );
