import { Recall, type SavedRecall } from '../../collections/recall.ts';
import type { ContentEvent, Emit } from '../../session/events.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, epochOf, type Fields, fieldsOf, textOf, textsOf } from '../../text/json-values.ts';
import { toLabel, withoutControls } from '../../text/plain-text.ts';
import type { Scanner } from '../harness.ts';
import { promptLabel } from '../shared/message-parts.ts';
import type { ProviderUsage } from '../shared/provider-usage.ts';
import { Thread, type ThreadState } from '../shared/thread.ts';
import { kindsChangedBy } from './instructions.ts';
import { isTypedPart, partsIn, resultId } from './itemiser.ts';
import { isReply } from './messages.ts';
import { isVersion2 } from './settings.ts';
import { type CallSums, undoneCalls, withCall } from './undone.ts';

const MESSAGES_SAVED = 200;
const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-/;

interface SessionState {
  createdAt: number;
  time: number;
  /** Version 2 gives a fork a cache of its own. */
  startsCold: boolean;
  /** What the prompt that asks for a summary says of it. */
  compaction: { trigger: string; keptFrom: number | undefined };
  /** Results that the client has cleared, each with the time from which it no longer sends them. */
  pruned: { itemId: string; time: number }[];
  /** Those that have been dropped, each with the last position by then. An undo does not bring them back. */
  dropped: { itemId: string; position: number }[];
  position: number;
  isFork: boolean;
  billed: CallSums | null;
}

function usageOf({ providerID, modelID, tokens, cost, ...info }: Fields): ProviderUsage {
  const { input, output, reasoning, cache, total } = fieldsOf(tokens);
  const [readTokens, writeTokens] = [countOf(fieldsOf(cache).read), countOf(fieldsOf(cache).write)];
  const promptTokens = countOf(input) + readTokens + writeTokens;
  // Early clients count reasoning in the output as well.
  const isApart =
    info.isVersion2 || countOf(total) > promptTokens + countOf(output) || countOf(reasoning) > countOf(output);
  return {
    provider: textOf(providerID),
    model: textOf(modelID),
    promptTokens,
    readTokens,
    writeTokens,
    outputTokens: countOf(output) + (isApart ? countOf(reasoning) : 0),
    thinkingTokens: countOf(reasoning),
    usd: cost,
  };
}

const isAbort = (error: unknown) => /abort|interrupt/i.test(textOf(fieldsOf(error).name ?? fieldsOf(error).type));

/** Reads OpenCode's messages, of either version and from any of its stores. */
export class OpenCodeScanner implements Scanner {
  readonly #thread: Thread;
  /** The position of each message, which is also the mark just before it. */
  readonly #positions: Recall<number>;
  readonly #state: SessionState;

  constructor(emit: Emit, state?: unknown) {
    const saved = state as ReturnType<OpenCodeScanner['save']> | undefined;
    this.#thread = new Thread(emit, saved?.thread);
    this.#positions = new Recall(saved?.positions);
    this.#state = saved?.own ?? {
      createdAt: 0,
      time: 0,
      startsCold: false,
      compaction: { trigger: '', keptFrom: undefined },
      pruned: [],
      dropped: [],
      position: 0,
      isFork: false,
      billed: null,
    };
  }

  save(): { own: SessionState; thread: ThreadState; positions: SavedRecall<number> } {
    return { own: this.#state, thread: this.#thread.state, positions: this.#positions.save(MESSAGES_SAVED) };
  }

  read(record: Fields, position: number): void {
    const [thread, state, info] = [this.#thread, this.#state, fieldsOf(record.info)];
    if (record.opencodeSession) {
      this.#readHeader(fieldsOf(record.opencodeSession), record);
      return;
    }
    state.time = epochOf(fieldsOf(info.time).created) ?? state.time;
    const content: ContentEvent = { type: 'content', position, time: state.time, record };
    if (record.isUnfinished) {
      if (isReply(record)) this.#noteWork(record);
      return;
    }
    this.#positions.set(digestOf(textOf(info.id)), position);
    state.position = position;
    thread.emit({ type: 'mark', id: position });
    if (info.role === 'user') this.#readInput(info, partsIn(record), content);
    else if (info.role === 'idle') thread.rest(state.time);
    else if (info.summary === true) this.#readSummary(info, content);
    else if (isReply(record)) this.#readReply(info, partsIn(record), content);
    else thread.chooseModel(textOf(info.providerID), textOf(info.modelID));
  }

  #positionOf(id: unknown): number | undefined {
    return textOf(id) ? this.#positions.get(digestOf(textOf(id))) : undefined;
  }

  #readHeader(
    { id, parentID, forkedFrom, directory, title, version, revert, time, tokens }: Fields,
    record: Fields,
  ): void {
    const [thread, state] = [this.#thread, this.#state];
    if (!PLACEHOLDER_TITLE.test(textOf(title))) thread.setTitle(toLabel(textOf(title)), 0);
    if (record.isAtEnd) {
      this.#prune(Infinity);
      if (isVersion2(textOf(version))) this.#billUndone(tokens, textOf(id));
      // What was undone stays in the store until the next prompt.
      const to = this.#positionOf(fieldsOf(revert).messageID);
      if (to === undefined) return;
      thread.emit({ type: 'rewind', to });
      const itemIds = state.dropped.filter(({ position }) => position >= to).map(({ itemId }) => itemId);
      if (itemIds.length) thread.emit({ type: 'drop', itemIds });
      return;
    }
    [state.createdAt, state.startsCold] = [epochOf(fieldsOf(time).created) ?? 0, Boolean(forkedFrom)];
    state.isFork = state.startsCold;
    thread.emit({
      type: 'identity',
      id: toLabel(textOf(id)) || undefined,
      cwd: withoutControls(textOf(directory)) || undefined,
      parentId: toLabel(textOf(parentID)) || undefined,
    });
    thread.change({ clientVersion: toLabel(textOf(version)) || null });
    if (Object.keys(fieldsOf(record.instructions)).length)
      thread.emit({ type: 'content', position: 0, time: state.createdAt, record, maySetPreamble: true });
  }

  /** Their time is not known, so they count from the session's start. */
  #billUndone(tokens: unknown, id: string): void {
    const { billed, createdAt } = this.#state;
    if (!billed) return;
    for (const usage of undoneCalls(usageOf({ tokens, isVersion2: true }), billed)) {
      this.#thread.sideCall(usage, `${id} undone ${billed.usage.promptTokens}`, createdAt);
      withCall(billed, usage);
    }
  }

  #prune(until: number): void {
    const state = this.#state;
    const itemIds = state.pruned.filter(({ time }) => time <= until).map(({ itemId }) => itemId);
    if (!itemIds.length) return;
    this.#thread.emit({ type: 'drop', itemIds });
    for (const itemId of itemIds) state.dropped.push({ itemId, position: state.position });
    state.pruned = state.pruned.filter(({ time }) => time > until);
  }

  /** A fork's total leaves out what it copied, unless version 1 made it. */
  #noteBilled(usage: ProviderUsage): void {
    const state = this.#state;
    if (!state.isFork || state.time >= state.createdAt) state.billed = withCall(state.billed, usage);
  }

  #noteWork(reply: Fields): void {
    const running = partsIn(reply).find(({ type, state }) => type === 'tool' && fieldsOf(state).status === 'running');
    const tool = toLabel(textOf(running?.tool), 40) || undefined;
    this.#thread.work(this.#state.time, { tool, waitingFor: tool === 'question' ? 'input needed' : undefined });
    this.#thread.emit({ type: 'sending', time: this.#state.time });
  }

  #readInput({ model, changed }: Fields, parts: readonly Fields[], content: ContentEvent): void {
    const thread = this.#thread;
    const [typed, compaction] = [parts.find(isTypedPart), parts.find(({ type }) => type === 'compaction')];
    if (compaction) {
      const keptFrom = this.#positionOf(compaction.tail_start_id);
      this.#state.compaction = { trigger: compaction.auto ? 'auto' : 'manual', keptFrom };
      return;
    }
    const kinds = kindsChangedBy(textsOf(changed));
    if (kinds.length) thread.emit({ type: 'reload', kinds });
    thread.chooseModel(textOf(fieldsOf(model).providerID), textOf(fieldsOf(model).modelID));
    if (typed) thread.prompt(content, () => promptLabel(textOf(typed.text)));
    else thread.emit(content);
  }

  #readSummary(info: Fields, content: ContentEvent): void {
    const [thread, { compaction, createdAt, time }] = [this.#thread, this.#state];
    this.#noteBilled(usageOf(info));
    if (time >= createdAt) thread.sideCall(usageOf(info), textOf(info.id), time);
    thread.emit({ type: 'sending', time: null });
    if (!info.isVersion2) thread.rest(time);
    if (info.error || !fieldsOf(info.time).completed) return;
    const trigger = toLabel(textOf(info.trigger)) || compaction.trigger;
    thread.compact(content, trigger, info.isVersion2 ? this.#positionOf(info.keepID) : compaction.keptFrom);
    if (info.isVersion2) thread.emit({ type: 'reload' });
  }

  #readReply(info: Fields, parts: readonly Fields[], content: ContentEvent): void {
    const [thread, state] = [this.#thread, this.#state];
    const answeredAt = epochOf(fieldsOf(info.time).completed) ?? state.time;
    const [usage, isReplayed] = [usageOf(info), state.time < state.createdAt];
    const callsTools = !info.error && parts.some(({ type }) => type === 'tool');
    const [agent, effort] = [toLabel(textOf(info.agent)), toLabel(textOf(info.variant))];
    this.#prune(state.time);
    this.#noteBilled(usage);
    thread.chooseModel(usage.provider, usage.model);
    // Version 1 reads its instruction files again for every request.
    if (!info.isVersion2) thread.emit({ type: 'reload', kinds: ['memory'] });
    thread.emit({ type: 'sending', time: null });
    const requestId = thread.request(usage, {
      id: textOf(info.id) || `${state.createdAt} ${content.position}`,
      sentAt: state.time,
      answeredAt,
      isReplayed,
      callsTools,
      hasThinking: parts.some(({ type }) => type === 'reasoning'),
      intactTokens: state.startsCold && !isReplayed ? 0 : undefined,
      settings: { ...(agent && { agent }), ...(effort && { effort }) },
    });
    state.startsCold &&= isReplayed || !requestId;
    if (!info.error || isAbort(info.error)) {
      thread.emit({ ...content, requestId, aspect: 'reply' });
      thread.emit({ ...content, time: answeredAt, aspect: 'results' });
      this.#readTools(parts, content.position, isReplayed);
    }
    if (isAbort(info.error)) thread.interrupt(answeredAt);
    else if (callsTools) thread.work(state.time);
    else thread.rest(answeredAt);
  }

  #readTools(parts: readonly Fields[], position: number, isReplayed: boolean): void {
    parts.forEach(({ tool, state }, index) => {
      const { time, metadata } = fieldsOf(state);
      const prunedAt = epochOf(fieldsOf(time).compacted);
      if (prunedAt) this.#state.pruned.push({ itemId: resultId(position, index), time: prunedAt });
      const { sessionId, sessionID } = fieldsOf(tool === 'task' || tool === 'subagent' ? metadata : null);
      const id = toLabel(textOf(sessionId ?? sessionID));
      if (id && !isReplayed) this.#thread.emit({ type: 'subagent', id, time: this.#state.time });
    });
  }
}
