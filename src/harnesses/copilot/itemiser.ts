import { resolve } from 'node:path';
import type { ContentEvent } from '../../session/events.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { roughly } from '../../tokens/estimate.ts';
import {
  instructionPart,
  promptPart,
  reminderPart,
  replyParts,
  skillPart,
  summaryPart,
  thoughtPart,
} from '../shared/message-parts.ts';
import { type Itemiser, numbered, type Part, type Parts } from '../shared/parts.ts';
import { ToolCalls } from '../shared/tool-calls.ts';
import { systemParts, toolDefinitionsPart, toolTokensIn } from './system-parts.ts';

export const hasReasoning = ({ reasoningText, reasoningOpaque, encryptedContent }: Fields): boolean =>
  Boolean(reasoningText || reasoningOpaque || encryptedContent);

/** The client also writes what it sends in the user's name. */
export const isTyped = ({ source, isAutopilotContinuation }: Fields): boolean =>
  !isAutopilotContinuation && !textOf(source).startsWith('skill-');

export class CopilotItemiser implements Itemiser {
  readonly #tools = new ToolCalls();

  partsOf(record: Fields, { position, aspect }: ContentEvent, cwd: string): Parts {
    const data = fieldsOf(record.data);
    if (aspect === 'preamble' && toolTokensIn(data))
      return { conversation: [], tools: [toolDefinitionsPart(toolTokensIn(data))] };
    if (record.type === 'system.message' && data.role !== 'developer')
      return { conversation: [], system: systemParts(textOf(data.content)) };
    return { conversation: numbered(this.#conversation(textOf(record.type), data, cwd), String(position)) };
  }

  #conversation(type: string, data: Fields, cwd: string): Part[] {
    const text = textOf(data.content);
    switch (type) {
      case 'user.message': {
        const sent = textOf(data.transformedContent) || text;
        const attached = listOf(data.attachments).length > 0 && { isOpaque: true };
        return [isTyped(data) ? { ...promptPart(text, sent), ...attached } : reminderPart(sent)];
      }
      case 'assistant.message':
        return [
          ...(hasReasoning(data) ? [thoughtPart(textOf(data.reasoningText))] : []),
          ...replyParts(text),
          ...listOf(data.toolRequests).map((request) => this.#callPart(fieldsOf(request), cwd)),
        ];
      case 'tool.execution_complete':
        return [this.#resultPart(data)];
      case 'skill.invoked':
        return [
          { ...skillPart(textOf(data.name), text), ...(data.trigger === 'agent-invoked' && { uses: undefined }) },
        ];
      case 'session.compaction_complete':
        // The earlier prompts are sent with it.
        return [{ ...summaryPart(textOf(data.summaryContent)), isOpaque: true }];
      default: {
        const { type: kind, sourcePath } = fieldsOf(data.kind);
        if (kind !== 'instruction_discovered') return [reminderPart(text)];
        const path = resolve(cwd, textOf(sourcePath));
        // Its text is sent, but not recorded.
        return [{ ...instructionPart(path, text, cwd), uses: `memory:${path}`, unseen: roughly(500), isOpaque: true }];
      }
    }
  }

  #callPart({ toolCallId, name, arguments: input, mcpServerName, mcpToolName }: Fields, cwd: string): Part {
    const mcp = textOf(mcpServerName) ? ([textOf(mcpServerName), textOf(mcpToolName ?? name)] as const) : undefined;
    return this.#tools.call({ id: textOf(toolCallId), name: textOf(name), input, mcp }, cwd);
  }

  #resultPart({ toolCallId, result, error, success, shellExecution }: Fields): Part {
    const text = textOf(fieldsOf(result).content) || textOf(fieldsOf(error).message);
    const written = /exit code (\d+)>$/.exec(text.slice(-40))?.[1];
    const exitCode = fieldsOf(shellExecution).exitCode ?? (written && Number(written));
    return this.#tools.result(textOf(toolCallId), { texts: [text], isError: success === false, exitCode });
  }
}
