import type { ContentEvent, PreambleLayer } from '../../session/events.ts';
import { type Fields, fieldsOf, isFields, listOf, textOf } from '../../text/json-values.ts';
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
import { type Itemiser, type NamedPart, numbered, type Part, type Parts } from '../shared/parts.ts';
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

type Layers = Record<PreambleLayer, ReadonlyMap<string, NamedPart[]>>;
const NO_LAYERS: Layers = { tools: new Map(), system: new Map() };

/** An aspect, before the position of the entry whose preamble a branch goes back to. */
export const BACK_TO = 'back to ';

export class PiItemiser implements Itemiser {
  readonly #tools = new ToolCalls();
  readonly #layersAt = new Map<number, Layers>();
  #layers = NO_LAYERS;

  partsOf(record: Fields, { position, aspect }: ContentEvent, cwd: string): Parts {
    if (aspect?.startsWith(BACK_TO))
      return { conversation: [], ...this.#use(this.#layersAt.get(Number(aspect.slice(BACK_TO.length))) ?? NO_LAYERS) };
    const message = fieldsOf(record.message);
    const conversation = numbered(this.#conversation(record, message, cwd), String(position));
    const system = message.role === 'system' ? message : record.systemMessage;
    if (!isFields(system)) return { conversation };
    // A compaction repeats the whole.
    const [earlier, edits] = [system === message ? this.#layers : NO_LAYERS, editsIn(system)];
    const edited = (layer: PreambleLayer) =>
      withEdits(earlier[layer], edits[layer], (name, text) =>
        preambleParts(layer, name, text, cwd).map((part) => ({ ...part, place: { position } })),
      );
    const layers = { tools: edited('tools'), system: edited('system') };
    this.#layersAt.set(position, layers);
    return { conversation, ...this.#use(layers) };
  }

  #use(layers: Layers): Pick<Parts, PreambleLayer> {
    this.#layers = layers;
    return { tools: [...layers.tools.values()].flat(), system: [...layers.system.values()].flat() };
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
