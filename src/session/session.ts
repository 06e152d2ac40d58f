import { resolveModel } from '../models/resolve.ts';
import type { Tokenizer } from '../tokens/estimate.ts';
import type { Call, Item, SessionEvent } from './events.ts';
import type { Entry } from './ledger/entries.ts';
import { Ledger } from './ledger/ledger.ts';
import { sizePending } from './ledger/pending.ts';
import type { WindowState } from './ledger/window-state.ts';
import type { LimitReading } from './limit-readings.ts';
import { type Identity, newLogState, type Standing } from './log-state.ts';
import type { Request } from './request.ts';
import { RequestLog } from './request-log.ts';
import { evidenceIn } from './window-proof.ts';

/** A standing with the items that were in the window then. */
export interface Moment extends Standing<Request> {
  window: WindowState;
  pending: Entry[];
}

/** The fold over a session's events. Live view, replay and reports all read this. */
export class Session {
  title = '';
  readonly subagents = new Map<string, Session>();
  /** When it first told of each subagent that has a transcript of its own, or had. */
  readonly startedSubagents = new Map<string, number>();
  /** How often each config entry has been used, by `kind:name`. */
  readonly uses = new Map<string, number>();

  /** The keys of the other sources that it was read from. Null stands for one that was not found. */
  readonly bases = new Set<string | null>();

  readonly #ledger = new Ledger();
  readonly #log: RequestLog<Request>;
  /** The index of the first request after each kind of config was last read; under '' for all kinds. */
  readonly #reloads = new Map<string, number>();
  readonly #preambleSince = new Map<string, number>();

  /** `id` stands until a record gives one. */
  constructor(id = '') {
    this.#log = new RequestLog(newLogState<Request>(id), (logged) => this.#ledger.measure(logged));
  }

  get id(): string {
    return this.#log.state.identity.id;
  }

  get identity(): Identity {
    return this.#log.state.identity;
  }

  get cwd(): string | null {
    return this.#log.state.identity.cwd;
  }

  /** Set for a subagent. */
  get parentId(): string | null {
    return this.#log.state.identity.parentId;
  }

  get requests(): readonly Request[] {
    return this.#log.state.requests;
  }

  get sideCalls(): readonly Call[] {
    return this.#log.state.sideCalls;
  }

  get limitReadings(): readonly LimitReading[] {
    return this.#log.state.limitReadings;
  }

  readonly apply = (event: SessionEvent, subagentId?: string): void => {
    if (subagentId !== undefined) {
      if (!this.subagents.has(subagentId)) this.subagents.set(subagentId, new Session());
      this.subagents.get(subagentId)?.apply(event);
      return;
    }
    switch (event.type) {
      case 'preamble':
        for (const item of event.items) {
          item.since = this.#preambleSince.get(item.id) ?? this.requests.length;
          this.#preambleSince.set(item.id, item.since);
        }
        this.#ledger.setPreamble(event.layer, event.items);
        return;
      case 'output':
        this.#log.find(event.requestId)?.reply.push(event.item);
        this.#addItem(event.item);
        return;
      case 'input':
        this.#addItem(event.item);
        return;
      case 'subagent':
        if (!this.startedSubagents.has(event.id)) this.startedSubagents.set(event.id, event.time);
        return;
      case 'basis':
        this.bases.add(event.key);
        return;
      case 'reload':
        for (const kind of event.kinds ?? ['']) this.#reloads.set(kind, this.requests.length);
        return;
      case 'title':
        this.title = event.title;
        break;
      case 'mark':
        this.#ledger.mark(event.id);
        break;
      case 'compaction':
        this.#ledger.compact(event.kept, this.#tokenizer);
        break;
      case 'drop':
        this.#ledger.drop(event.itemIds, event.position);
        break;
      case 'rewind':
        this.#ledger.rewind(event.to);
        break;
    }
    this.#log.apply(event);
    if (event.type === 'revision') this.#ledger.remeasure();
  };

  /** When a request first carried this kind of config after the client read it again; 0 if it never has. */
  reloadedAt(kind: string): number {
    return Math.max(...[kind, ''].map((own) => this.requests[this.#reloads.get(own) ?? -1]?.sentAt ?? 0));
  }

  present(): Moment {
    const standing = this.#log.present();
    return { ...standing, ...this.#ledger.contents(this.#tokenizer, standing.change === null) };
  }

  /** As it stood when that request was answered. */
  at(request: Request): Moment {
    return { ...this.#log.at(request), window: request.context, pending: replyOf(request) };
  }

  get #tokenizer(): Tokenizer {
    return resolveModel(evidenceIn(this.#log.state.proof).setup.model ?? 'claude').tokenizer;
  }

  #addItem(item: Item): void {
    item.since = this.requests.length;
    if (item.uses) this.uses.set(item.uses, (this.uses.get(item.uses) ?? 0) + 1);
    this.#ledger.add(item);
  }
}

export const replyOf = (request: Request): Entry[] =>
  sizePending(request.reply, request, resolveModel(request.model).tokenizer).entries;
