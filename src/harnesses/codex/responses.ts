import type { ContentEvent, Emit, RequestFacts } from '../../session/events.ts';
import { countOf, type Fields } from '../../text/json-values.ts';
import { intactBeforeReasoning, type TurnReasoning } from '../shared/dropped-reasoning.ts';

export type Known = Pick<
  RequestFacts,
  'id' | 'model' | 'settings' | 'change' | 'tariff' | 'fingerprint' | 'isReplayed'
>;

export interface ResponseState extends TurnReasoning {
  reply: ContentEvent[];
  after: ContentEvent[];
  hasInputSinceReply: boolean;
  hasThinking: boolean;
  callsTools: boolean;
  lastInputAt: number;
  sentAt: number;
  answeredAt: number;
  /** A request whose usage came before its items, as early clients wrote it. */
  awaitingReply: string | null;
  intactTokens?: number;
}

const withoutRecord = (content: ContentEvent): ContentEvent => ({ ...content, record: undefined });

/**
 * Puts a rollout's content in the order of the API's calls. Usage is written after a response's items, and by some
 * clients after its tools' outputs too, so those are held back until it comes.
 */
export class Responses {
  readonly #emit: Emit;
  readonly #state: ResponseState;

  constructor(emit: Emit, saved?: ResponseState) {
    this.#emit = emit;
    this.#state = saved ?? {
      reply: [],
      after: [],
      hasInputSinceReply: false,
      hasThinking: false,
      callsTools: false,
      lastInputAt: 0,
      sentAt: 0,
      answeredAt: 0,
      awaitingReply: null,
      opensTurn: false,
    };
  }

  save(): ResponseState {
    const { reply, after } = this.#state;
    return { ...this.#state, reply: reply.map(withoutRecord), after: after.map(withoutRecord) };
  }

  get hasReply(): boolean {
    return this.#state.reply.length > 0;
  }

  /** The next request is not expected to find anything cached. */
  expectCold(): void {
    this.#state.intactTokens = 0;
  }

  input(content: ContentEvent | null, time: number): void {
    const state = this.#state;
    state.opensTurn ||= content?.opensTurn ?? false;
    state.awaitingReply = null;
    state.hasInputSinceReply = true;
    state.lastInputAt = time;
    if (content && state.reply.length) state.after.push(content);
    else if (content) this.#emit(content);
  }

  output(content: ContentEvent, item: Fields): void {
    const state = this.#state;
    if (state.awaitingReply) {
      this.#emit({ ...content, requestId: state.awaitingReply });
      return;
    }
    if (state.hasInputSinceReply) this.flush();
    if (!state.reply.length) state.sentAt = state.lastInputAt || content.time;
    state.reply.push(content);
    if (item.type === 'web_search_call') state.after.push({ ...content, aspect: 'results' });
    [state.hasInputSinceReply, state.answeredAt] = [false, content.time];
    state.callsTools ||= item.call_id !== undefined;
    state.hasThinking ||= item.type === 'reasoning';
  }

  /** `content` stands for the usage's own record. */
  usage(usage: Fields, known: Known, content: ContentEvent): void {
    const [state, { time }] = [this.#state, content];
    const isReplying = state.reply.length > 0;
    const contextTokens = countOf(usage.input_tokens);
    const cacheReadTokens = Math.min(contextTokens, countOf(usage.cached_input_tokens));
    const thinkingTokens = countOf(usage.reasoning_output_tokens);
    const beforeReasoning = intactBeforeReasoning(state, known.model, contextTokens, thinkingTokens > 0);
    const [sentAt, answeredAt] = isReplying ? [state.sentAt, state.answeredAt] : [state.lastInputAt || time, time];
    const figures = {
      contextTokens,
      cacheReadTokens,
      cacheWriteTokens: Math.min(contextTokens - cacheReadTokens, countOf(usage.cache_write_input_tokens)),
      hourWriteTokens: 0,
      cachedTokens: contextTokens,
      intactTokens: state.intactTokens ?? beforeReasoning,
      ttlSeconds: null,
      sentAt: Math.min(sentAt, answeredAt),
    };
    this.#emit({ type: 'request', request: Object.assign(figures, known) });
    const requestId = known.id;
    const outcome = state.callsTools ? 'callsTools' : 'endsTurn';
    this.#emit({
      type: 'response',
      requestId,
      response: { answeredAt, outputTokens: countOf(usage.output_tokens), thinkingTokens, outcome },
    });
    if (thinkingTokens && isReplying && !state.hasThinking) this.#emit({ ...content, requestId, aspect: 'thinking' });
    for (const reply of state.reply.splice(0)) this.#emit(Object.assign(reply, { requestId }));
    state.intactTokens = undefined;
    this.flush();
    state.awaitingReply = isReplying ? null : requestId;
    state.lastInputAt = Math.max(state.lastInputAt, answeredAt);
  }

  /** Gives up on usage for what is held: an aborted response, or history copied from a parent. */
  flush(): void {
    const state = this.#state;
    for (const content of state.reply.splice(0)) this.#emit(content);
    for (const content of state.after.splice(0)) this.#emit(content);
    [state.hasThinking, state.callsTools, state.awaitingReply] = [false, false, null];
  }
}
