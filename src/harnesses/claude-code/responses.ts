import type { Emit } from '../../session/events.ts';
import { keepLatest, newRecall, type Recall, recall } from '../../session/recall.ts';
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
  numbers: Recall<number>;
  /** What is on record of each request, by its number. */
  sent: Recall<Sent>;
  count: number;
  lastInputAt: number | null;
}

const REQUESTS_KEPT = 16;
const NO_SETTINGS = {};

/** Finds the requests behind the assistant's rows. A response is written as one row for each of its blocks. */
export class ResponseTracker {
  readonly #state: ResponseState;
  readonly #emit: Emit;
  readonly #setup: SetupTracker;
  readonly #tree: RowTree;
  readonly #sent: SentRequests;

  constructor(emit: Emit, setup: SetupTracker, tree: RowTree, sent: SentRequests, saved?: ResponseState) {
    [this.#emit, this.#setup, this.#tree, this.#sent] = [emit, setup, tree, sent];
    this.#state = saved ?? { numbers: newRecall(), sent: newRecall(), count: 0, lastInputAt: null };
  }

  save(): ResponseState {
    const { numbers, sent } = this.#state;
    return { ...this.#state, numbers: keepLatest(numbers, REQUESTS_KEPT), sent: keepLatest(sent, REQUESTS_KEPT) };
  }

  sawInput(time: number): void {
    this.#state.lastInputAt = time;
  }

  forgetPrefixes(): void {
    for (const sent of this.#state.sent.recent.values()) sent.prefix = undefined;
  }

  /** Returns the id of the row's request, or undefined if it has no usage. */
  read(row: Row, parent: Place | undefined, time: number, recordsRequests: boolean): string | undefined {
    const message = fieldsOf(row.message);
    const requestId = toId(textOf(message.id) || textOf(row.uuid));
    const key = digestOf(requestId);
    if (!recall(this.#state.numbers, key)) {
      if (!this.#readRequest(row, requestId, parent, time, recordsRequests)) return undefined;
      this.#state.numbers.recent.set(key, this.#state.count);
    }
    this.#emit({ type: 'response', requestId, response: responseFacts(message, time) });
    return requestId;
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
    const change = this.#sent.compare(recall(state.sent, tree.current.request), sent);
    state.sent.recent.set(++state.count, sent);
    tree.beginStage(state.count);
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
