import type { Action } from '../../session/events.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { shortPath, toId, toLabel } from '../../text/plain-text.ts';
import { estimateImage } from '../../tokens/images.ts';
import { subjectOf } from '../shared/call-subject.ts';
import { commandLabel } from '../shared/command-label.ts';
import { ownedBy } from '../shared/owners.ts';
import { labelOf, type NamedPart } from '../shared/parts.ts';

export type KeyedPart = NamedPart & { isOpening?: boolean };

const ACTION_KINDS = new Map<string, Action['kind']>([
  ['read_file', 'read'],
  ['write_file', 'write'],
  ['replace', 'edit'],
  ['run_shell_command', 'command'],
  ['complete_task', 'answer'],
]);
const CONTEXT_FILE = /--- Context from: (.+) ---\n[\s\S]*?--- End of Context from: \1 ---/g;

/** How the client tells the model of a command that the user ran. */
const SHELL_PROMPT = /^I ran the following shell command:\s*```\w*\n(.*?)(?:\n```|$)/s;

const blocksOf = (content: unknown): Fields[] =>
  [content].flat().map((block) => (typeof block === 'string' ? { text: block } : fieldsOf(block)));

const isSnapshotText = (text: string) =>
  /^\s*<(state_snapshot|scratchpad)>/.test(text) && text.trimEnd().endsWith('</state_snapshot>');

export const isSnapshot = (message: Fields): boolean =>
  blocksOf(message.content).some((block) => isSnapshotText(textOf(block.text)));

/** The opening message holds the project's instruction files among the date and the directory tree. */
function contextParts(id: string, text: string, cwd: string): KeyedPart[] {
  const files = [...text.matchAll(CONTEXT_FILE)].map(
    ([whole, path = ''], index): KeyedPart => ({
      id: `${id}:${index}`,
      category: 'memory',
      label: toLabel(shortPath(path, cwd)),
      owners: ownedBy('memory', path),
      texts: [whole],
    }),
  );
  return [
    { id, category: 'reminders', label: 'Session context', isOpening: true, texts: [text.replace(CONTEXT_FILE, '')] },
    ...files,
  ];
}

/** Takes messages apart, under ids that stay the same however often and in whichever form a message is written. */
export class MessageParts {
  cwd = '';
  readonly #actions = new Map<string, Action>();

  of(id: string, type: string, message: Fields): KeyedPart[] {
    const blocks = blocksOf(message.content).filter((block) => !block.thought);
    const calls = listOf(message.toolCalls).map(fieldsOf);
    const own =
      type === 'gemini'
        ? this.#reply(id, blocks)
        : blocks.flatMap((block, index) => this.#input(`${id}:${index}`, block));
    return [
      ...own,
      ...[...blocks.map((block) => fieldsOf(block.functionCall)), ...calls]
        .filter((call) => call.name)
        .map((call, index) => this.#call(call, `${id}:call${index}`)),
      ...calls.flatMap((call) =>
        call.result ? [this.#result(textOf(call.id), blocksOf(call.result), call.status === 'error')] : [],
      ),
    ];
  }

  #reply(id: string, blocks: readonly Fields[]): KeyedPart[] {
    const text = blocks.map((block) => textOf(block.text)).join('');
    return text ? [{ id: `${id}:text`, category: 'replies', label: toLabel(text, 80), texts: [text] }] : [];
  }

  #input(id: string, block: Fields): KeyedPart[] {
    if (block.functionResponse)
      return [this.#result(textOf(fieldsOf(block.functionResponse).id) || id, [block], false)];
    if (block.inlineData)
      return [
        {
          id,
          category: 'prompts',
          label: 'Attachment',
          texts: [],
          unseen: estimateImage(textOf(fieldsOf(block.inlineData).data)),
          isOpaque: true,
        },
      ];
    const text = textOf(block.text);
    if (/^\s*<(session|loaded)_context>/.test(text)) return contextParts(id, text, this.cwd);
    if (isSnapshotText(text)) return [{ id, category: 'summary', label: 'Compression summary', texts: [text] }];
    const shell = SHELL_PROMPT.exec(text.slice(0, 1000))?.[1];
    const label = toLabel(shell === undefined ? text : `! ${commandLabel(shell)}`, 240);
    return text ? [{ id, category: 'prompts', label, texts: [text], opensTurn: true }] : [];
  }

  #call(call: Fields, fallbackId: string): KeyedPart {
    const [name, args] = [textOf(call.name), fieldsOf(call.args)];
    const range = [args.start_line, args.end_line, args.offset, args.limit]
      .filter((bound) => typeof bound === 'number')
      .join();
    const server = /^mcp_([^_]+)_/.exec(name)?.[1];
    const action = {
      kind: ACTION_KINDS.get(name) ?? 'other',
      tool: toLabel(name.replace(/^mcp_([^_]+)_/, '$1: ')),
      target: subjectOf(args, this.cwd, server !== undefined),
      range: range || undefined,
    };
    const id = toId(textOf(call.id) || fallbackId);
    this.#actions.set(id, action);
    const uses = name === 'activate_skill' ? `skill:${action.target}` : server && `mcp:${toLabel(server)}`;
    return {
      id: `${id}:call`,
      category: 'toolCalls',
      label: labelOf(action),
      action,
      uses,
      texts: [name, JSON.stringify(args)],
      markup: { call: 1 },
    };
  }

  #result(callId: string, blocks: readonly Fields[], hasFailed: boolean): KeyedPart {
    const id = toId(callId);
    const action = this.#actions.get(id);
    const responses = blocks.map((block) => fieldsOf(fieldsOf(block.functionResponse).response));
    const texts = blocks.map(
      (block, index) =>
        textOf(block.text) ||
        textOf(responses[index]?.output ?? responses[index]?.error) ||
        JSON.stringify(responses[index]),
    );
    return {
      id,
      category: action?.tool === 'activate_skill' ? 'skills' : 'toolResults',
      label: action ? labelOf(action) : 'Tool result',
      action,
      hasFailed:
        hasFailed ||
        responses.some((response) => response.error) ||
        texts.some((text) => /^Exit Code: [1-9]/m.test(text.slice(-200))),
      texts,
      markup: { result: 1 },
    };
  }
}
