import { OutOfReach, Recall, type SavedRecall } from '../../collections/recall.ts';
import type { Emit } from '../../session/events.ts';
import { digestOf } from '../../text/digest.ts';
import { fieldsOf, textOf } from '../../text/json-values.ts';
import { toId } from '../../text/plain-text.ts';
import type { Row } from './row.ts';
import type { Place, RowTree } from './row-tree.ts';
import type { Sent, SentRequests } from './sent-requests.ts';
import type { SetupTracker } from './setup-tracker.ts';
import { promptUsage, responseFacts, rowSettings } from './usage.ts';

export interface ResponseState {
  /** Each request's number, by its response's id. */
  numbers: SavedRecall<number>;
  /** What is on record of the latest requests. */
  sent: Sent[];
  count: number;
  lastInputAt: number | null;
}

const REQUESTS_KEPT = 8;
const NO_SETTINGS = {};

/** Finds the requests behind the assistant's rows. A response is written as one row for each of its blocks. */
export class ResponseTracker {
  readonly #state: Omit<ResponseState, 'numbers'>;
  readonly #numbers: Recall<number>;
  #last: { id?: string; requestId: string } = { requestId: '' };
  readonly #emit: Emit;
  readonly #setup: SetupTracker;
  readonly #tree: RowTree;
  readonly #sent: SentRequests;

  constructor(emit: Emit, setup: SetupTracker, tree: RowTree, sent: SentRequests, saved?: ResponseState) {
    [this.#emit, this.#setup, this.#tree, this.#sent] = [emit, setup, tree, sent];
    this.#state = saved ?? { sent: [], count: 0, lastInputAt: null };
    this.#numbers = new Recall(saved?.numbers);
  }

  save(): ResponseState {
    return { ...this.#state, numbers: this.#numbers.save(REQUESTS_KEPT), sent: this.#state.sent.slice(-REQUESTS_KEPT) };
  }

  sawInput(time: number): void {
    this.#state.lastInputAt = time;
  }

  forgetPrefixes(): void {
    for (const sent of this.#state.sent) sent.prefix = undefined;
  }

  /** Returns the id of the row's request, or undefined if it has no usage. */
  read(row: Row, parent: Place | undefined, time: number, recordsRequests: boolean): string | undefined {
    const message = fieldsOf(row.message);
    const id = textOf(message.id) || textOf(row.uuid);
    const requestId = id === this.#last.id ? this.#last.requestId : toId(id);
    if (id !== this.#last.id && !this.#numbers.get(digestOf(requestId))) {
      if (!this.#readRequest(row, requestId, parent, time, recordsRequests)) return undefined;
      this.#numbers.set(digestOf(requestId), this.#state.count);
    }
    this.#last = { id, requestId };
    this.#emit({ type: 'response', requestId, response: responseFacts(message, time) });
    return requestId;
  }

  #sentAs(number: number): Sent | undefined {
    const { sent, count } = this.#state;
    if (number && count - number >= sent.length) throw new OutOfReach();
    return number ? sent.at(number - count - 1) : undefined;
  }

  #readRequest(row: Row, id: string, parent: Place | undefined, time: number, recordsRequests: boolean): boolean {
    const [message, state, tree] = [fieldsOf(row.message), this.#state, this.#tree];
    this.#setup.sawModel(textOf(message.model), textOf(row.requestedModel));
    this.#setup.sawEffort(textOf(row.effort));
    const { model, effort } = this.#setup.state.current;
    const usage = promptUsage(fieldsOf(message.usage), model ?? '');
    if (!usage.contextTokens) return false;
    if (parent && parent.request !== tree.current.request) {
      this.#emit({ type: 'rewind', to: parent.mark });
      tree.returnTo(parent);
    }
    const prefix = recordsRequests ? undefined : this.#sent.state.prefix;
    const sent = this.#sent.find(row.requestRef) ?? { sentAt: null, prefix, last: -1, settings: NO_SETTINGS };
    const change = this.#sent.compare(this.#sentAs(tree.current.request), sent);
    state.sent.push(sent);
    tree.beginStage(++state.count);
    const sentAt = Math.min(sent.sentAt ?? state.lastInputAt ?? time, time);
    const settings = Object.assign(rowSettings(row, effort), sent.settings);
    this.#emit({
      type: 'request',
      request: Object.assign(usage, { id, model: model ?? '', sentAt, change, settings }),
    });
    state.lastInputAt = null;
    return true;
  }
}
