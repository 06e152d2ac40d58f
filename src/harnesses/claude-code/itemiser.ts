import type { ContentEvent } from '../../session/events.ts';
import { type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { toId, toLabel } from '../../text/plain-text.ts';
import { type Itemiser, numbered, type Part, type Parts } from '../shared/parts.ts';
import { assistantPart } from './assistant-parts.ts';
import { attachmentParts } from './attachment-parts.ts';
import { blocksOf } from './parts.ts';
import { shapeOfRequest, shapeOfSnapshot, systemParts, toolParts } from './preamble-parts.ts';
import { userParts, userTextPart } from './user-parts.ts';

/** Takes Claude Code's rows apart. It remembers calls until their results come. */
export class ClaudeCodeItemiser implements Itemiser {
  readonly #openCalls = new Map<string, Part>();
  #responseId: unknown;
  #isFirstResult = true;

  partsOf(record: Fields, { aspect }: ContentEvent, cwd: string): Parts {
    if (aspect !== 'preamble')
      return { conversation: numbered(this.#partsOfRow(record, aspect, cwd), toId(textOf(record.uuid))) };
    const { system, tools } = record.shape
      ? shapeOfRequest(fieldsOf(record.shape))
      : shapeOfSnapshot(fieldsOf(record.attachment));
    return { conversation: [], system: systemParts(system), tools: tools ? toolParts(tools) : undefined };
  }

  quote(record: Fields): string {
    const { role, content } = fieldsOf(record.message);
    const text = textOf(blocksOf(content).find((block) => block.text)?.text).slice(0, 200);
    const isShell = /<bash-(input|std)/.test(text);
    const opening = toLabel(
      isShell ? userTextPart(text.slice(text.indexOf('<bash-')), {}).label : text.replace(/<\/?[\w-]+>/g, ''),
      48,
    );
    return toLabel(textOf(role)) + (opening && `: "${opening}"`);
  }

  #partsOfRow(row: Fields, aspect: string | undefined, cwd: string): Part[] {
    if (row.type === 'attachment') return attachmentParts(row, cwd, aspect === 'rendered');
    if (row.type === 'user') return userParts(row, this.#takeCall);
    if (row.type !== 'assistant') return [userTextPart(textOf(row.content), row)];
    const { id, content } = fieldsOf(row.message);
    if ((id ?? row.uuid) !== this.#responseId) [this.#responseId, this.#isFirstResult] = [id ?? row.uuid, true];
    return blocksOf(content).flatMap((block) => {
      const part = assistantPart(block, cwd);
      if (part && block.type === 'tool_use') this.#openCalls.set(textOf(block.id), { ...part, texts: [] });
      return part ?? [];
    });
  }

  readonly #takeCall = (id: string): [Part | undefined, boolean] => {
    const found: [Part | undefined, boolean] = [this.#openCalls.get(id), this.#isFirstResult];
    this.#openCalls.delete(id);
    this.#isFirstResult = false;
    return found;
  };
}
