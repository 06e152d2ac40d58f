import type { ContentEvent } from '../../session/events.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toId } from '../../text/plain-text.ts';
import type { Itemiser, NamedPart, Parts } from '../shared/parts.ts';
import { MessageParts } from './parts.ts';

/** A record can hold many messages, and each part of one enters the window by itself. */
export const aspectOf = (type: string, messageId: string, partId: string): string =>
  [type, messageId, partId].join('\n');

export const updatesIn = (patch: Fields): Fields[] => (patch.id ? [patch] : listOf(patch.updates).map(fieldsOf));

function messagesIn(record: Fields): Fields[] {
  if (record.$patch) return updatesIn(fieldsOf(record.$patch));
  return record.$set || record.projectHash ? listOf(fieldsOf(record.$set ?? record).messages).map(fieldsOf) : [record];
}

export class GeminiItemiser implements Itemiser {
  readonly #parts = new MessageParts();
  /** The last record's messages, and the parts of those that have been taken apart. */
  #record: Fields | undefined;
  #messages = new Map<string, Fields>();
  readonly #taken = new Map<string, NamedPart[]>();

  partsOf(record: Fields, { aspect }: ContentEvent, cwd: string): Parts {
    this.#parts.cwd = cwd;
    if (record !== this.#record) {
      this.#record = record;
      this.#messages = new Map(messagesIn(record).map((message) => [toId(textOf(message.id)), message]));
      this.#taken.clear();
    }
    if (!aspect)
      return { conversation: [...this.#messages].flatMap(([id, { type }]) => this.#partsOfMessage(id, textOf(type))) };
    const [type = '', messageId = '', partId] = aspect.split('\n');
    return {
      conversation: this.#partsOfMessage(messageId, type)
        .filter((part) => part.id === partId)
        .slice(0, 1),
    };
  }

  #partsOfMessage(id: string, type: string): NamedPart[] {
    const parts = this.#taken.get(id) ?? this.#parts.of(id, type, this.#messages.get(id) ?? {});
    this.#taken.set(id, parts);
    return parts;
  }
}
