import type { Category } from '../../session/categories.ts';
import type { Action, Disturbance } from '../../session/events.ts';
import { type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { toId, toLabel } from '../../text/plain-text.ts';
import { commandLabel } from '../shared/command-label.ts';
import { ownedBy, serverOf } from '../shared/owners.ts';
import type { Part } from '../shared/parts.ts';
import { blocksOf, contentOf } from './parts.ts';
import { withTaskId } from './todos.ts';

/** What the client itself writes into user messages, known by how it opens. */
const INJECTED: [opening: RegExp, category: Category, label: string, disturbance?: Disturbance][] = [
  [/^<local-command-caveat>|^Caveat: The messages below/, 'reminders', 'Local command note'],
  [/^<local-command-std(out|err)>/, 'reminders', 'Local command output'],
  [/^## Context Usage/, 'reminders', '/context output'],
  [/^<bash-std(out|err)>/, 'toolResults', 'Shell output'],
  [
    /^(Another Claude session sent a message:\s*)?<(task-notification|teammate-message|agent-message)/,
    'toolResults',
    'Background task report',
  ],
  [/^<ide_(opened_file|selection|diagnostics)>/, 'reminders', 'Editor context', 'editor-context'],
  [/^\[Request interrupted/, 'reminders', 'Interruption', 'interruption'],
  [/^<[\w-]+-hook>|^\w+ hook feedback/, 'hooks', 'Hook feedback'],
  [/^<system[-_](reminder|instruction)>/, 'reminders', 'System reminder'],
];

const tagText = (text: string, tag: string): string | undefined => new RegExp(`<${tag}>([^<]*)`).exec(text)?.[1];

/** Classifies one text of a user message, or of a row that the client sends as one. */
export function userTextPart(text: string, row: Fields): Part {
  const texts = [text];
  if (row.isCompactSummary) return { category: 'summary', label: 'Compaction summary', texts };
  const opening = text.slice(0, 400).trimStart();
  const injected = INJECTED.find(([pattern]) => pattern.test(opening));
  // What a user types can follow a reminder in the same text.
  const typedAfter =
    injected?.[2] === 'System reminder' && !row.isMeta
      ? text
          .split(/<\/system[-_]\w+>/)
          .at(-1)
          ?.trim()
      : '';
  if (injected && (!typedAfter || typedAfter === text.trim()))
    return { category: injected[1], label: injected[2], texts, disturbance: injected[3] };
  const skill = /^Base directory for this skill: .*?([^\\/\n]+)$/m.exec(opening)?.[1];
  if (skill) return { category: 'skills', label: toLabel(`Skill ${skill}`), texts };
  if (row.isMeta) return { category: row.sourceToolUseID ? 'skills' : 'reminders', label: toLabel(opening, 80), texts };
  if (opening.startsWith('<command-')) {
    const label = toLabel(`${tagText(opening, 'command-name') ?? ''} ${tagText(opening, 'command-args') ?? ''}`);
    // Local commands open with their name; those that go to the model open with a message.
    const opensTurn = opening.startsWith('<command-message>');
    return {
      category: 'prompts',
      label,
      texts,
      opensTurn,
      uses: opensTurn ? `skill:${label.split(' ')[0]?.slice(1)}` : undefined,
    };
  }
  const shell = opening.startsWith('<bash-input>') && `! ${commandLabel(tagText(opening, 'bash-input') ?? '')}`;
  return { category: 'prompts', label: toLabel(shell || typedAfter || text, 240), texts, opensTurn: !shell };
}

/** How the client and the shell say that a command was refused, stopped or mistyped. */
const DID_NOT_RUN =
  /^(?:<tool_use_error>|The user doesn't|Permission |\w+:\w+ hook|\[Request interrupted|Exit code (?:12[4-7]|13\d|14\d)\b)|command not found|is not recognized|no such file or directory|file or directory not found|permission denied|not permitted|requires approval|timed out after|unrecognized (?:subcommand|arg)|unknown (?:command|option|flag)|missing script|script not found|no rule to make|does not contain main module|no tests? (?:files )?found/i;

function outcomeOf(action: Action, block: Fields, text: string): Action {
  return block.is_error === true && DID_NOT_RUN.test(text.slice(0, 400))
    ? { ...action, didNotRun: true }
    : withTaskId(action, text);
}

function resultPart(block: Fields, call: Part | undefined, isFirst: boolean): Part {
  const loadedTool = textOf(blocksOf(block.content).find((inner) => inner.type === 'tool_reference')?.tool_name);
  const server = serverOf(loadedTool);
  const { texts, unseen, isOpaque } = contentOf(block.content);
  return {
    id: toId(textOf(block.tool_use_id)) || undefined,
    category: !loadedTool ? 'toolResults' : server ? 'mcp' : 'systemTools',
    label: call?.label ?? 'Tool result',
    action: call?.action && outcomeOf(call.action, block, texts[0] ?? ''),
    hasFailed: block.is_error === true,
    disturbance: loadedTool ? 'tool-search' : undefined,
    owners: server ? ownedBy('mcp', server) : undefined,
    texts,
    unseen,
    isOpaque,
    markup: { result: 1, firstResult: Number(isFirst) },
  };
}

/** `takeCall` gives the call that a result answers, and whether it is the first result since the last response. */
export function userParts(row: Fields, takeCall: (id: string) => [call: Part | undefined, isFirst: boolean]): Part[] {
  return blocksOf(fieldsOf(row.message).content).map((block): Part => {
    if (block.type === 'tool_result') return resultPart(block, ...takeCall(textOf(block.tool_use_id)));
    if (block.type === 'text') return userTextPart(textOf(block.text), row);
    return { category: 'prompts', label: toLabel(`Attached ${textOf(block.type)}`), ...contentOf([block]) };
  });
}
