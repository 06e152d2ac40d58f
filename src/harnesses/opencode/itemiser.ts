import { serverKey } from '../../config/config.ts';
import type { ContentEvent } from '../../session/events.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { estimateImage } from '../../tokens/images.ts';
import {
  attachedImagePart,
  instructionPart,
  promptPart,
  reminderPart,
  replyParts,
  summaryPart,
  thoughtPart,
} from '../shared/message-parts.ts';
import { type Itemiser, type NamedPart, numbered, type Part, type Parts } from '../shared/parts.ts';
import { type ToolCall, ToolCalls } from '../shared/tool-calls.ts';
import { recordedInstructions } from './instructions.ts';
import { isReply } from './messages.ts';

/** These have an underscore in their names, as the tools of MCP servers do. */
const OWN_TOOLS = /^(apply_patch|plan_e\w+|experimental_\w+|(list|read)_mcp_\w+)$/;
const NESTED_INSTRUCTIONS = /<system-reminder>\s*Instructions from: .+\n[\s\S]*<\/system-reminder>\s*$/;

export const resultId = (position: number, index: number): string => `${position}:result${index}`;
export const partsIn = (message: Fields): Fields[] => listOf(message.parts).map(fieldsOf);
export const isTypedPart = ({ type, synthetic, ignored }: Fields): boolean => type === 'text' && !synthetic && !ignored;

/** Version 2 calls servers' tools from a script. Version 1 joins the names with an underscore, which either may have too. */
function serversAndTools(name: string, { metadata }: Fields): NonNullable<ToolCall['mcp']>[] {
  const scripted = listOf(fieldsOf(metadata).toolCalls).map((call) => /^(.+?)\.(.+)/.exec(textOf(fieldsOf(call).tool)));
  const matches = scripted.length || OWN_TOOLS.test(name) ? scripted : [/^(.+?)_(.+)/.exec(name)];
  return matches.flatMap((match) => (match?.[1] && match[2] && match[1] !== 'opencode' ? [[match[1], match[2]]] : []));
}

const imageIn = ({ url, uri }: Fields) => /^data:image[^,]*,(.*)/s.exec(textOf(url ?? uri))?.[1];

function nestedPart(path: string, text: string, cwd: string): Part {
  return { ...instructionPart(path, text, cwd), uses: `memory:${toLabel(path, 4096)}` };
}

function inputParts(part: Fields, cwd: string): Part[] {
  const [text, image] = [textOf(part.text), imageIn(part)];
  if (image !== undefined) return [attachedImagePart(image)];
  if (isTypedPart(part)) return [promptPart(text)];
  if (part.type !== 'text' || part.ignored) return [];
  const path = /^Instructions from: (.+)/.exec(text)?.[1];
  return [path ? nestedPart(path, text, cwd) : reminderPart(text)];
}

/** A reply's record also has its tools' results. The aspect says which of the two is meant. */
export class OpenCodeItemiser implements Itemiser {
  readonly #tools = new ToolCalls();

  partsOf(record: Fields, { position, aspect }: ContentEvent, cwd: string): Parts {
    if (record.opencodeSession)
      return { conversation: [], system: recordedInstructions(fieldsOf(record.instructions), cwd) };
    const [parts, id] = [partsIn(record), String(position)];
    if (!isReply(record))
      return {
        conversation: numbered(
          parts.flatMap((part) => inputParts(part, cwd)),
          id,
        ),
      };
    if (fieldsOf(record.info).summary === true) {
      const text = parts.map((part) => (part.type === 'text' ? textOf(part.text) : '')).join('');
      return { conversation: numbered([summaryPart(text)], id) };
    }
    const reply = aspect === 'results' ? [] : parts.flatMap((part) => this.#replyParts(part, cwd));
    const results =
      aspect === 'reply' ? [] : parts.flatMap((part, index) => this.#resultParts(part, resultId(position, index), cwd));
    return { conversation: [...numbered(reply, id), ...results] };
  }

  #replyParts({ type, text, tool, callID, state }: Fields, cwd: string): Part[] {
    if (type === 'reasoning') return [thoughtPart(textOf(text))];
    if (type !== 'tool') return type === 'text' ? replyParts(textOf(text)) : [];
    const [name, own] = [textOf(tool), fieldsOf(state)];
    const [mcp, ...later] = serversAndTools(name, own);
    const call = this.#tools.call({ id: textOf(callID), name, input: own.input, mcp }, cwd);
    const others = new Set(later.map(([server]) => server).filter((server) => server !== mcp?.[0]));
    const useOf = (server: string): Part => ({
      category: 'toolCalls',
      label: call.label,
      texts: [],
      uses: `mcp:${toLabel(serverKey(server))}`,
    });
    return [call, ...[...others].map(useOf)];
  }

  #resultParts({ type, callID, state }: Fields, id: string, cwd: string): NamedPart[] {
    if (type !== 'tool') return [];
    const { status, output, error, metadata, attachments } = fieldsOf(state);
    const { exit, loaded } = fieldsOf(metadata);
    const text = textOf(output) || textOf(error);
    const [nested = ''] = (listOf(loaded).length > 0 && NESTED_INSTRUCTIONS.exec(text)) || [];
    const image = imageIn(fieldsOf(listOf(attachments)[0]));
    const result = this.#tools.result(textOf(callID), {
      texts: [text.slice(0, text.length - nested.length)],
      unseen: image === undefined ? undefined : estimateImage(image),
      isError: status !== 'completed',
      exitCode: exit,
    });
    const files = nested.split(/(?<=\n\n)(?=Instructions from: )/).flatMap((own) => {
      const path = /Instructions from: (.+)/.exec(own)?.[1];
      return path ? nestedPart(path, own, cwd) : [];
    });
    return [{ ...result, id }, ...numbered(files, `${id}:instructions`)];
  }
}
