import { serverKey } from '../../config/config.ts';
import type { Action } from '../../session/events.ts';
import { type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { roughly } from '../../tokens/estimate.ts';
import { subjectOf } from '../shared/call-subject.ts';
import { serverOf } from '../shared/owners.ts';
import { labelOf, type Part, toolTitle } from '../shared/parts.ts';
import { todosSetBy } from './todos.ts';

const ACTION_KINDS = new Map<string, Action['kind']>([
  ['Read', 'read'],
  ['Edit', 'edit'],
  ['MultiEdit', 'edit'],
  ['Write', 'write'],
  ['NotebookEdit', 'edit'],
  ['StructuredOutput', 'answer'],
  ['SubagentHandback', 'answer'],
  ['ExitPlanMode', 'plan'],
  ['Bash', 'command'],
  ['PowerShell', 'command'],
]);

function configUsedBy(name: string, input: Fields): string | undefined {
  if (name === 'Skill') return `skill:${toLabel(textOf(input.skill ?? input.command)).replace(/^\//, '')}`;
  if (typeof input.subagent_type === 'string') return `agent:${toLabel(input.subagent_type)}`;
  const server = serverOf(name) ?? (/McpResource/.test(name) ? serverKey(textOf(input.server)) : undefined);
  return server ? `mcp:${toLabel(server)}` : undefined;
}

function callPart(block: Fields, cwd: string): Part {
  const name = textOf(block.name);
  const input = fieldsOf(block.input);
  const target = subjectOf(
    name === 'Skill' ? { skill: input.skill ?? input.command } : input,
    cwd,
    name.startsWith('mcp__'),
  );
  const tool = toLabel(toolTitle(name));
  const range = [input.offset, input.limit, input.pages].filter((bound) => typeof bound !== 'object').join();
  const texts = [name];
  for (const [key, value] of Object.entries(input))
    texts.push(key, typeof value === 'string' ? value : JSON.stringify(value));
  return {
    category: 'toolCalls',
    label: labelOf({ tool, target }),
    action: {
      kind: ACTION_KINDS.get(name) ?? 'other',
      tool,
      target,
      todos: todosSetBy(name, input),
      range: range === ',,' ? undefined : range,
    },
    uses: configUsedBy(name, input),
    texts,
    markup: { call: 1, parameter: (texts.length - 1) / 2 },
  };
}

/** A signature holds the thinking in encrypted form, so its length gives a rough size where usage gives none. */
const SIGNATURE_CHARACTERS_PER_TOKEN = 4;

export function assistantPart(block: Fields, cwd: string): Part | null {
  switch (block.type) {
    case 'text':
      return { category: 'replies', label: toLabel(textOf(block.text), 80) || 'Reply', texts: [textOf(block.text)] };
    case 'thinking':
    case 'redacted_thinking': {
      const text = textOf(block.thinking);
      const unseen = text
        ? undefined
        : roughly(textOf(block.signature ?? block.data).length / SIGNATURE_CHARACTERS_PER_TOKEN);
      return { category: 'thinking', label: 'Thinking', texts: [text], unseen, isOpaque: true };
    }
    case 'tool_use':
    case 'server_tool_use':
      return callPart(block, cwd);
    default:
      if (!textOf(block.type).endsWith('_tool_result')) return null;
      return {
        category: 'toolResults',
        label: toLabel(textOf(block.type).replaceAll('_', ' ')),
        texts: [JSON.stringify(block.content ?? '')],
        isOpaque: true,
      };
  }
}
