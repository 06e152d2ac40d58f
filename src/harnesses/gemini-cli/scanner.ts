import { basename, dirname } from 'node:path';
import type { Emit } from '../../session/events.ts';
import { NO_SETUP } from '../../session/window-proof.ts';
import type { Source } from '../../sources/source.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, type Fields, fieldsOf, listOf, textOf, textsOf, timeOf } from '../../text/json-values.ts';
import { toId, toLabel, withoutControls } from '../../text/plain-text.ts';
import type { Scanner } from '../harness.ts';
import { projectRootOf } from './discovery.ts';
import { aspectOf, updatesIn } from './itemiser.ts';
import { isSnapshot, type KeyedPart, MessageParts } from './parts.ts';

interface Message {
  type: string;
  /** The mark just before it, for a rewind. */
  mark: number;
  itemIds: string[];
  isMeasured: boolean;
}

/** A patch also rewrites what has not changed. Masking and collapsing take off far more than this. */
const SHRUNK_SHARE = 0.7;

interface State {
  /** In order, as far as they are still in the conversation. */
  messages: Map<string, Message>;
  /** The length of each item in the window. A tool's result is written twice, and counts once. */
  lengths: Map<string, number>;
  /** Usage outlives the messages that carried it. */
  measured: Set<string>;
  opening: { position: number; itemIds: string[] } | null;
  marks: number;
  model: string;
  hasTitle: boolean;
  isSubagent: boolean;
  time: number;
  lastInputAt: number;
}

/** Replays Gemini CLI's change log, or the one record of its older format. */
export class GeminiScanner implements Scanner {
  readonly #emit: Emit;
  readonly #source: Source | null;
  readonly #state: State;
  readonly #parts = new MessageParts();
  #record: Fields = {};
  #position = 0;

  constructor(emit: Emit, source: Source | null, saved?: unknown) {
    [this.#emit, this.#source] = [emit, source];
    this.#state = (saved as State | undefined) ?? {
      messages: new Map(),
      lengths: new Map(),
      measured: new Set(),
      opening: null,
      marks: 0,
      model: '',
      hasTitle: false,
      isSubagent: false,
      time: 0,
      lastInputAt: 0,
    };
  }

  save(): State {
    return this.#state;
  }

  read(record: Fields, position: number): void {
    [this.#record, this.#position] = [record, position];
    if (record.$patch) this.#patch(fieldsOf(record.$patch));
    else if (record.$rewindTo !== undefined) this.#rewind(textOf(record.$rewindTo));
    else if (record.$set || record.projectHash) this.#set(record.$set ? fieldsOf(record.$set) : record);
    else this.#put(record);
  }

  #set(fields: Fields): void {
    if (fields.projectHash) {
      const path = this.#source?.key ?? '';
      this.#state.isSubagent = fields.kind === 'subagent';
      const cwd = projectRootOf(path) ?? textsOf(fields.directories)[0] ?? '';
      this.#state.time = timeOf(fields.startTime) ?? this.#state.time;
      const parentId = this.#state.isSubagent ? toLabel(basename(dirname(path))) : undefined;
      this.#emit({
        type: 'identity',
        id: toLabel(textOf(fields.sessionId)) || undefined,
        cwd: withoutControls(cwd) || undefined,
        parentId,
      });
    }
    // A resume writes the id again.
    if (fields.sessionId && !fields.projectHash) this.#emit({ type: 'reload' });
    if (Array.isArray(fields.messages)) {
      const kept = new Set(fields.messages.map((message) => toId(textOf(fieldsOf(message).id))));
      for (const message of fields.messages) this.#put(fieldsOf(message));
      this.#remove([...this.#state.messages.keys()].filter((id) => !kept.has(id)));
    }
    if (textOf(fields.summary) && !this.#state.isSubagent) this.#setTitle(textOf(fields.summary));
  }

  #setTitle(title: string): void {
    this.#state.hasTitle = true;
    this.#emit({ type: 'title', title: toLabel(title), place: { position: this.#position } });
  }

  #put(fields: Fields): void {
    const [id, type] = [toId(textOf(fields.id)), textOf(fields.type)];
    if (!id || (type !== 'user' && type !== 'gemini')) return;
    const isNew = !this.#state.messages.has(id);
    if (isNew) this.#state.time = timeOf(fields.timestamp) ?? this.#state.time;
    if (isNew && type === 'user' && isSnapshot(fields)) this.#compress();
    const message = this.#state.messages.get(id) ?? { type, mark: ++this.#state.marks, itemIds: [], isMeasured: false };
    if (isNew) this.#emit({ type: 'mark', id: message.mark });
    this.#state.messages.set(id, message);
    if (type === 'gemini') this.#readUsage(id, fields, message);
    else if (isNew) this.#state.lastInputAt = this.#state.time;
    for (const part of this.#parts.of(id, type, fields))
      if (!this.#state.lengths.has(part.id)) this.#add(part, id, message);
    for (const { timestamp, agentId } of listOf(fields.toolCalls).map(fieldsOf)) {
      this.#state.lastInputAt = Math.max(this.#state.lastInputAt, timeOf(timestamp) ?? 0);
      if (textOf(agentId)) this.#emit({ type: 'subagent', id: toLabel(textOf(agentId)), time: this.#state.time });
    }
  }

  #readUsage(id: string, fields: Fields, message: Message): void {
    const model = toLabel(textOf(fields.model)) || this.#state.model;
    if (model !== this.#state.model && !message.isMeasured) {
      this.#state.model = model;
      this.#emit({ type: 'setup', setup: { ...NO_SETUP, model } });
    }
    const tokens = fieldsOf(fields.tokens);
    const contextTokens = countOf(tokens.input);
    if (!contextTokens) return;
    if (!this.#state.measured.has(id)) {
      this.#state.measured.add(id);
      message.isMeasured = true;
      const usage = {
        contextTokens,
        cacheReadTokens: Math.min(contextTokens, countOf(tokens.cached)),
        cacheWriteTokens: 0,
        hourWriteTokens: 0,
        cachedTokens: contextTokens,
      };
      const sentAt = Math.min(this.#state.lastInputAt || this.#state.time, this.#state.time);
      this.#emit({
        type: 'request',
        request: {
          ...usage,
          id,
          fingerprint: digestOf(id),
          model,
          sentAt,
          ttlSeconds: null,
          tariff: 0,
          change: null,
          settings: {},
        },
      });
      this.#state.lastInputAt = 0;
    }
    // Thoughts are billed as output, and are not sent again.
    const thinkingTokens = countOf(tokens.thoughts);
    const outcome = listOf(fields.toolCalls).length ? 'callsTools' : 'endsTurn';
    const answeredAt = timeOf(fields.timestamp) ?? this.#state.time;
    this.#emit({
      type: 'response',
      requestId: id,
      response: { answeredAt, outputTokens: countOf(tokens.output) + thinkingTokens, thinkingTokens, outcome },
    });
  }

  #add(part: KeyedPart, messageId: string, message: Message): void {
    const isReply = message.isMeasured && (part.category === 'replies' || part.category === 'toolCalls');
    this.#emit({
      type: 'content',
      position: this.#position,
      time: this.#state.time,
      record: this.#record,
      requestId: isReply ? messageId : undefined,
      opensTurn: part.opensTurn,
      aspect: aspectOf(message.type, messageId, part.id),
    });
    this.#state.lengths.set(part.id, part.texts.join('').length);
    message.itemIds.push(part.id);
    if (part.isOpening) this.#state.opening ??= { position: this.#position, itemIds: message.itemIds };
    if (part.opensTurn && !this.#state.hasTitle) this.#setTitle(part.label);
  }

  /** There is no marker: a summary comes, then the kept messages under new ids, then the removal of the old ones. */
  #compress(): void {
    const opening = this.#state.opening;
    this.#emit({
      type: 'compaction',
      time: this.#state.time,
      trigger: '',
      kept: opening ? [[opening.position, opening.position]] : [],
    });
    for (const message of this.#state.messages.values()) {
      if (message.itemIds === opening?.itemIds) continue;
      for (const itemId of message.itemIds.splice(0)) this.#state.lengths.delete(itemId);
    }
  }

  #patch(patch: Fields): void {
    const changed = new Map<string, [KeyedPart, messageId: string, Message]>();
    for (const update of updatesIn(patch)) {
      const id = toId(textOf(update.id));
      const message = this.#state.messages.get(id);
      for (const part of message ? this.#parts.of(id, message.type, update) : []) {
        const length = this.#state.lengths.get(part.id);
        if (!message || (length !== undefined && part.texts.join('').length >= length * SHRUNK_SHARE)) continue;
        changed.set(part.id, [part, id, message]);
      }
    }
    const itemIds = [...changed.keys()].filter((id) => this.#state.lengths.has(id));
    if (itemIds.length) this.#emit({ type: 'drop', itemIds });
    // What a patch brings was said before, so it starts no turn.
    for (const [part, id, message] of changed.values())
      this.#add({ ...part, opensTurn: false }, id, { ...message, isMeasured: false });
    this.#remove(textsOf(patch.removeIds).map(toId));
  }

  #forget(ids: readonly string[]): string[] {
    const itemIds = ids.flatMap((id) => this.#state.messages.get(id)?.itemIds ?? []);
    for (const id of ids) this.#state.messages.delete(id);
    for (const itemId of itemIds) this.#state.lengths.delete(itemId);
    return itemIds;
  }

  #remove(ids: readonly string[]): void {
    const itemIds = this.#forget(ids);
    if (itemIds.length) this.#emit({ type: 'drop', itemIds });
  }

  #rewind(id: string): void {
    const ids = [...this.#state.messages.keys()];
    const to = this.#state.messages.get(id)?.mark ?? null;
    this.#forget(ids.slice(Math.max(0, ids.indexOf(id))));
    this.#emit({ type: 'rewind', to });
  }
}
