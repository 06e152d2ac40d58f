import type { Snapshot } from '../../sources/record-list.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';

// Every store gives its messages in the shape that version 1 exports: `{ info, parts }`.

export const isReply = ({ info }: Fields): boolean => fieldsOf(info).role === 'assistant';

/** The client writes a message, then its parts, and a reply's usage only when its tools have finished. */
function isBeingWritten(message: Fields): boolean {
  const { role, time, error } = fieldsOf(message.info);
  return isReply(message) ? !fieldsOf(time).completed && !error : role === 'user' && !listOf(message.parts).length;
}

export interface StoredSession {
  /** As `info` in an export. */
  info: Fields;
  /** What version 2 records of its system prompt, by the client's keys. */
  instructions?: Fields;
  versions: readonly string[];
  messageAt: Snapshot['recordAt'];
}

export function snapshotOf({ info, instructions, versions, messageAt }: StoredSession): Snapshot {
  // A later reply shows that a crash left this message as it is.
  const isAbandoned = (index: number) => {
    for (let later = index + 1; later < versions.length; later++) if (isReply(messageAt(later)?.[0] ?? {})) return true;
    return false;
  };
  return {
    header: (isAtEnd) => headerOf(info, instructions, isAtEnd),
    basis: JSON.stringify([fieldsOf(info.revert).messageID, instructions, info.version]),
    versions,
    recordAt: messageAt,
    isUnfinished: (message, index) => isBeingWritten(message) && !isAbandoned(index),
  };
}

export const headerOf = (info: Fields, instructions?: Fields, isAtEnd = false): Fields => ({
  opencodeSession: info,
  instructions,
  isAtEnd,
});

function fromContent(block: Fields): Fields {
  if (block.type !== 'tool') return block;
  const { content, error, ...state } = fieldsOf(block.state);
  const blocks = listOf(content).map(fieldsOf);
  const output = blocks.map(({ text }) => textOf(text)).join('');
  const attachments = blocks.filter(({ type }) => type === 'file').map(({ uri, url }) => ({ url: uri ?? url }));
  const failure = textOf(error) || fieldsOf(error).message;
  return { type: 'tool', tool: block.name, callID: block.id, state: { ...state, output, attachments, error: failure } };
}

/** A message of version 2. */
export function fromVersion2(id: unknown, type: unknown, data: Fields): Fields {
  const { id: modelID, providerID, variant } = fieldsOf(data.model);
  const { time, agent, tokens, cost, error, metadata, text } = data;
  const info = { id, role: type, time, agent, modelID, providerID, variant, tokens, cost, error, isVersion2: true };
  if (type === 'assistant') return { info, parts: listOf(data.content).map((block) => fromContent(fieldsOf(block))) };
  if (type === 'compaction') {
    const isOver = data.status !== 'running' && data.status !== 'queued';
    const outcome = {
      time: { ...fieldsOf(time), completed: isOver ? fieldsOf(time).created : undefined },
      error: isOver && data.status !== 'completed',
    };
    const own = { role: 'assistant', summary: true, keepID: fieldsOf(metadata).keepID, trigger: data.reason };
    return { info: { ...info, ...outcome, ...own }, parts: [{ type: 'text', text: data.summary }] };
  }
  const sent = textOf(text) || textOf(data.output) || textOf(fieldsOf(data.output).output);
  if (type !== 'user' && !sent) return { info, parts: [] };
  const files = listOf(data.files).map((file) => ({ ...fieldsOf(file), type: 'file' }));
  return {
    info: { ...info, role: 'user', changed: fieldsOf(metadata).instructionSources },
    parts: [{ type: 'text', text: sent, synthetic: type !== 'user' }, ...files],
  };
}
