import { serverKey } from '../../config/config.ts';
import type { Action } from '../../session/events.ts';
import { countOf, type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { shortPath, toLabel } from '../../text/plain-text.ts';
import { patchedFile, subjectOf } from './call-subject.ts';
import { labelOf, type Part } from './parts.ts';

const ACTION_KINDS = new Map<string, Action['kind']>([
  ...['read', 'view'].map((name) => [name, 'read'] as const),
  ...['edit', 'multiedit', 'patch', 'apply_patch'].map((name) => [name, 'edit'] as const),
  ...['write', 'create'].map((name) => [name, 'write'] as const),
  ...['bash', 'shell', 'powershell'].map((name) => [name, 'command'] as const),
]);

/** A shell's codes for a command that it could not start. */
const NOT_STARTED = [126, 127];

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
  /** The MCP server that has the tool, and the tool's name there. */
  mcp?: readonly [server: string, tool: string];
}

export interface ToolResult extends Pick<Part, 'texts' | 'unseen'> {
  isError: boolean;
  exitCode?: unknown;
}

function configUsedBy({ name, mcp }: ToolCall, { skill, name: own, id, ...input }: Fields): string | undefined {
  if (mcp) return `mcp:${toLabel(serverKey(mcp[0]))}`;
  if (name === 'skill') return `skill:${toLabel(textOf(skill ?? own ?? id))}`;
  const agent = (name === 'task' || name === 'subagent') && (input.subagent_type ?? input.agent_type ?? input.agent);
  return textOf(agent) ? `agent:${toLabel(textOf(agent))}` : undefined;
}

/** The calls and results of tools with the usual short names. It remembers each call until its result comes. */
export class ToolCalls {
  readonly #actions = new Map<string, Action>();

  call(call: ToolCall, cwd: string): Part {
    const { name, mcp } = call;
    const [input, text] = [fieldsOf(call.input), textOf(call.input) || JSON.stringify(call.input ?? {})];
    const patched = name.endsWith('patch') && patchedFile(text);
    const subject = name === 'skill' ? { name: input.id, ...input } : input;
    const action: Action = {
      kind: (!mcp && ACTION_KINDS.get(name)) || 'other',
      tool: toLabel(mcp ? mcp.join(': ') : name),
      target: patched ? toLabel(shortPath(patched, cwd)) : subjectOf(subject, cwd, mcp !== undefined),
      range:
        [input.offset, input.limit, ...listOf(input.view_range)].map(countOf).join().replace(/^0,0$/, '') || undefined,
    };
    this.#actions.set(call.id, action);
    const uses = configUsedBy(call, input);
    return { category: 'toolCalls', label: labelOf(action), action, uses, texts: [name, text], markup: { call: 1 } };
  }

  result(callId: string, { texts, unseen, isError, exitCode }: ToolResult): Part {
    const called = this.#actions.get(callId);
    this.#actions.delete(callId);
    const hasExited = typeof exitCode === 'number';
    const didNotRun = called?.kind === 'command' && (hasExited ? NOT_STARTED.includes(exitCode) : isError);
    return {
      category: called?.tool === 'skill' ? 'skills' : 'toolResults',
      label: called ? labelOf(called) : 'Tool result',
      action: didNotRun ? { ...called, didNotRun } : called,
      hasFailed: isError || (hasExited && exitCode !== 0),
      texts,
      unseen,
      isOpaque: unseen !== undefined,
      markup: { result: 1 },
    };
  }
}
