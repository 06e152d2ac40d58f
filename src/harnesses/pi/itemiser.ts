import type { ContentEvent, PreambleLayer } from '../../session/events.ts';
import type { Fields } from '../../text/json-values.ts';
import { fieldsOf, isFields, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { commandLabel } from '../shared/command-label.ts';
import {
  attachedImagePart,
  promptPart,
  replyParts,
  skillPart,
  summaryPart,
  thoughtPart,
} from '../shared/message-parts.ts';
import { serverOf, skillReadIn } from '../shared/owners.ts';
import type { Itemiser, NamedPart, Part, Parts } from '../shared/parts.ts';
import { numbered } from '../shared/parts.ts';
import { ToolCalls } from '../shared/tool-calls.ts';
import { editsIn, preambleParts, withEdits } from './preamble.ts';

const SKILL_IN_PROMPT = /^<skill name="([^"]*)"[\s\S]*?<\/skill>/;

export const blocksIn = (content: unknown): Fields[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content).map(fieldsOf);

const textIn = (content: unknown) =>
  blocksIn(content)
    .map((block) => textOf(block.text))
    .join('');

const imagesIn = (content: unknown) =>
  blocksIn(content).flatMap((block) => (block.type === 'image' ? attachedImagePart(textOf(block.data)) : []));

/** `/skill:name` puts the skill's body before what was typed. */
export function userParts({ content }: Fields): Part[] {
  const text = textIn(content);
  const [body = '', skill] = SKILL_IN_PROMPT.exec(text) ?? [];
  const typed = text.slice(body.length);
  const prompt = promptPart(skill ? `/skill:${skill} ${typed}` : typed, typed);
  return [prompt, ...(skill ? [skillPart(skill, body)] : []), ...imagesIn(content)];
}

export class PiItemiser implements Itemiser {
  readonly #tools = new ToolCalls();
  readonly #layers: Record<PreambleLayer, Map<string, NamedPart[]> | null> = { tools: null, system: null };

  partsOf(record: Fields, { position }: ContentEvent, cwd: string): Parts {
    const message = fieldsOf(record.message);
    const parts: Parts = { conversation: numbered(this.#conversation(record, message, cwd), String(position)) };
    const system = message.role === 'system' ? message : record.systemMessage;
    for (const layer of isFields(system) ? (['tools', 'system'] as const) : []) {
      // A compaction repeats the whole.
      const earlier = system === message ? this.#layers[layer] : null;
      const pieces = withEdits(earlier, editsIn(fieldsOf(system))[layer], (name, text) =>
        preambleParts(layer, name, text, cwd).map((part) => ({ ...part, place: { position } })),
      );
      [this.#layers[layer], parts[layer]] = [pieces, [...pieces.values()].flat()];
    }
    return parts;
  }

  #conversation(record: Fields, message: Fields, cwd: string): Part[] {
    switch (message.role ?? record.type) {
      case 'user':
        return userParts(message);
      case 'assistant':
        return blocksIn(message.content).flatMap((block) => this.#replyParts(block, cwd));
      case 'toolResult':
        return [this.#resultPart(message)];
      case 'bashExecution': {
        const label = toLabel(`! ${commandLabel(textOf(message.command))}`);
        return [{ category: 'toolResults', label, texts: [textOf(message.command), textOf(message.output)] }];
      }
      case 'compaction':
        return [summaryPart(textOf(record.summary))];
      case 'branch_summary':
        return [summaryPart(textOf(record.summary), 'Summary of another branch')];
      case 'context_edit': {
        const text = textIn(fieldsOf(record.replacement).content ?? record.replacement);
        return [{ category: 'toolResults', label: 'Message that an extension rewrote', texts: [text] }];
      }
      case 'custom_message':
      case 'custom':
      case 'hookMessage': {
        const { customType, content } = record.message ? message : record;
        return [{ category: 'hooks', label: toLabel(`Extension ${textOf(customType)}`), texts: [textIn(content)] }];
      }
      default:
        return [];
    }
  }

  #replyParts(block: Fields, cwd: string): Part[] {
    if (block.type === 'thinking') return [thoughtPart(textOf(block.thinking))];
    if (block.type !== 'toolCall') return replyParts(textOf(block.text));
    const [name, server] = [textOf(block.name), serverOf(textOf(block.name))];
    const mcp = server ? ([server, name.slice(`mcp__${server}__`.length)] as const) : undefined;
    const part = this.#tools.call({ id: textOf(block.id), name, input: block.arguments, mcp }, cwd);
    const skill = part.action?.kind === 'read' && skillReadIn(part.action.target);
    return [skill ? { ...part, uses: `skill:${skill}` } : part];
  }

  #resultPart({ toolCallId, content, isError }: Fields): Part {
    const text = textIn(content);
    const code = isError === true ? /Command exited with code (\d+)$/.exec(text.slice(-40))?.[1] : undefined;
    return this.#tools.result(textOf(toolCallId), {
      texts: [text],
      unseen: imagesIn(content)[0]?.unseen,
      isError: isError === true,
      exitCode: code && Number(code),
    });
  }
}
