import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { roughly } from '../../tokens/estimate.ts';
import type { Part } from '../shared/parts.ts';
import { messageParts } from './message-parts.ts';
import { callPart, outputPart, toolParts } from './tool-parts.ts';

const CIPHER_CHARACTERS_PER_TOKEN = 4;

const STILL_RUNNING = /running with (?:cell|session) ID (\w+)/;
const AWAITED = /^(?:wait,|write_stdin,|exec,.{0,40}write_stdin\().{0,40}?(?:cell|session)_id"?: ?"?(\w+)/;

const encrypted = (item: Fields) => ({
  unseen: roughly(textOf(item.encrypted_content).length / CIPHER_CHARACTERS_PER_TOKEN),
  isOpaque: true,
});

export const isFromModel = ({ type, role }: Fields): boolean =>
  type === 'reasoning' || role === 'assistant' || textOf(type).endsWith('_call');

export const thinkingPart = (item: Fields = {}): Part => ({
  category: 'thinking',
  label: 'Thinking',
  texts: listOf(item.summary).map((part) => textOf(fieldsOf(part).text)),
  ...encrypted(item),
});

function agentMessagePart(item: Fields): Part {
  const texts = listOf(item.content)
    .map(fieldsOf)
    .map((block) => textOf(block.text ?? block.encrypted_content));
  const isTask = texts[0]?.includes('NEW_TASK') ?? false;
  return {
    category: isTask ? 'prompts' : 'toolResults',
    label: toLabel(`${isTask ? 'Task' : 'Message'} from ${textOf(item.author)}`),
    texts,
    opensTurn: isTask,
  };
}

export function messagePartsOf(item: Fields): Part[] | null {
  return item.type === 'message' ? messageParts(item) : item.type === 'agent_message' ? [agentMessagePart(item)] : null;
}

/** The kinds of config that these parts give again. */
export const configKindsIn = (parts: readonly Part[]): string[] =>
  parts.flatMap(({ category, listsAll }) => listsAll ?? (category === 'memory' || category === 'mcp' ? category : []));

/** Takes apart the items of the model's history. It remembers calls until their outputs come. */
export class ItemParts {
  readonly #calls = new Map<string, Part>();
  /** Commands that were still running when their call returned. Their later output is theirs, not the wait's. */
  readonly #running = new Map<string, Part>();

  of(item: Fields, metadata: Fields, cwd: string): Part[] {
    const [type, callId] = [textOf(item.type), textOf(item.call_id)];
    const parts = messagePartsOf(item);
    if (parts) return parts;
    if (type === 'reasoning') return [thinkingPart(item)];
    if (type === 'compaction')
      return [{ category: 'summary', label: 'Compaction summary', texts: [], ...encrypted(item) }];
    if (type.endsWith('_call')) {
      const own = callPart(item, cwd);
      const awaited = this.#running.get(AWAITED.exec(own.texts.join())?.[1] ?? '');
      const part = awaited ? { ...own, label: awaited.label, action: awaited.action } : own;
      if (callId) this.#calls.set(callId, { ...part, texts: [] });
      return [part];
    }
    const call = this.#calls.get(callId);
    this.#calls.delete(callId);
    if (type === 'tool_search_output')
      return toolParts(item.tools).map((part) => ({ ...part, id: undefined, isOpaque: true }));
    if (!type.endsWith('_output')) return [];
    const output = outputPart(item, metadata, call);
    const running = STILL_RUNNING.exec(output.texts[0]?.slice(0, 300) ?? '')?.[1];
    if (running && call?.action?.kind === 'command') this.#running.set(running, call);
    return [output];
  }
}
