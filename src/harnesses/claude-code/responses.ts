import { OutOfReach } from '../../collections/recall.ts';
import type { Emit, RequestFacts } from '../../session/events.ts';
import { SERVER_TRIGGER } from '../../session/request.ts';
import { type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { endpointTariff } from './endpoint.ts';
import { type IdentitiesState, ResponseIdentities } from './response-identity.ts';
import type { Row } from './row.ts';
import type { Place, RowTree } from './row-tree.ts';
import type { Sent, SentRequests } from './sent-requests.ts';
import type { SetupTracker } from './setup-tracker.ts';
import { Reply, rowSettings } from './usage.ts';

type Kept = Pick<RequestFacts, 'id' | 'fingerprint' | 'sentAt' | 'change' | 'isReplayed'>;

export interface ResponseState {
  identities: IdentitiesState;
  /** What a revision of the latest request keeps. */
  latest: Kept | null;
  /** What is on record of the latest requests. */
  sent: Sent[];
  count: number;
  lastInputAt: number | null;
}

const REQUESTS_KEPT = 8;
const NO_SETTINGS = {};

/** Finds the requests behind the assistant's rows. A response is written as one row for each of its blocks. */
export class ResponseTracker {
  readonly #state: Omit<ResponseState, 'identities'>;
  readonly #identities: ResponseIdentities;
  /** Until any input comes. */
  #lastRow: { message: Fields; reply: Reply; requestId: string } | undefined;
  readonly #emit: Emit;
  readonly #setup: SetupTracker;
  readonly #tree: RowTree;
  readonly #sent: SentRequests;

  constructor(emit: Emit, setup: SetupTracker, tree: RowTree, sent: SentRequests, saved?: ResponseState) {
    [this.#emit, this.#setup, this.#tree, this.#sent] = [emit, setup, tree, sent];
    this.#state = saved ?? { latest: null, sent: [], count: 0, lastInputAt: null };
    this.#identities = new ResponseIdentities(saved?.identities);
  }

  save(): ResponseState {
    return { ...this.#state, identities: this.#identities.save(), sent: this.#state.sent.slice(-REQUESTS_KEPT) };
  }

  sawInput(time: number, isPrompt: boolean): void {
    this.#lastRow = undefined;
    this.#identities.sawInput(isPrompt);
    this.#state.lastInputAt = time;
  }

  sawAttachment(): void {
    this.#lastRow = undefined;
    this.#identities.sawInput(false);
  }

  forgetPrefixes(): void {
    for (const sent of this.#state.sent) sent.prefix = undefined;
  }

  /** Returns the id of the row's request, or undefined if it has no usage. */
  read(row: Row, parent: Place | undefined, time: number, recordsRequests: boolean): string | undefined {
    const message = fieldsOf(row.message);
    const last = this.#lastRow;
    // The abridger gives the rows of one response the same message, which then needs no second look.
    if (last?.message === message) {
      this.#emit({ type: 'response', requestId: last.requestId, response: last.reply.response(time) });
      return last.requestId;
    }
    this.#lastRow = undefined;
    const reply = new Reply(message);
    const belonging = this.#identities.place(row, reply);
    if (belonging?.kind !== 'continues') {
      this.#setup.sawModel(reply.model, textOf(row.requestedModel));
      this.#setup.sawEffort(textOf(row.effort));
    }
    if (!belonging) return undefined;
    const { kind, name: requestId } = belonging;
    // A gateway's id is not enough, and a copy of the row may have another `requestId`.
    const fingerprint = belonging.idDigest + time * 1021 + reply.contextTokens;
    if (kind === 'opens') this.#open(row, requestId, fingerprint, parent, time, recordsRequests);
    if (kind !== 'continues')
      this.#emit({ type: kind === 'opens' ? 'request' : 'revision', request: this.#factsOf(row, reply) });
    this.#lastRow = { message, reply, requestId };
    this.#emit({ type: 'response', requestId, response: reply.response(time) });
    if (kind !== 'continues' && reply.endsInCompaction)
      this.#emit({ type: 'compaction', time, trigger: SERVER_TRIGGER, kept: [] });
    return requestId;
  }

  #sentAs(number: number): Sent | undefined {
    const { sent, count } = this.#state;
    if (number && count - number >= sent.length) throw new OutOfReach();
    return number ? sent.at(number - count - 1) : undefined;
  }

  #open(
    row: Row,
    id: string,
    fingerprint: number,
    parent: Place | undefined,
    time: number,
    recordsRequests: boolean,
  ): void {
    const [state, tree] = [this.#state, this.#tree];
    if (parent && parent.request !== tree.current.request) {
      this.#emit({ type: 'rewind', to: parent.mark });
      tree.returnTo(parent);
    }
    const prefix = recordsRequests ? undefined : this.#sent.state.prefix;
    const sent = this.#sent.find(row.requestRef) ?? { sentAt: null, prefix, last: -1, settings: NO_SETTINGS };
    state.latest = {
      id,
      fingerprint,
      sentAt: Math.min(sent.sentAt ?? state.lastInputAt ?? time, time),
      change: this.#sent.compare(this.#sentAs(tree.current.request), sent),
      isReplayed: row.forkedFrom !== undefined,
    };
    state.sent.push(sent);
    tree.beginStage(++state.count);
    state.lastInputAt = null;
  }

  #factsOf(row: Row, reply: Reply): RequestFacts {
    const { id, fingerprint, sentAt, change, isReplayed } = this.#state.latest as Kept;
    const { model, effort } = this.#setup.state.current;
    const tariff = endpointTariff(id, textOf(row.requestedModel), reply.model);
    const settings = Object.assign(rowSettings(row, reply, effort), this.#state.sent.at(-1)?.settings);
    // The fold adds to `change`, and what is saved must have no text.
    const known = {
      id,
      model: model ?? '',
      fingerprint,
      sentAt,
      tariff,
      change: change && { ...change },
      settings,
      isReplayed,
    };
    return reply.request(known);
  }
}
