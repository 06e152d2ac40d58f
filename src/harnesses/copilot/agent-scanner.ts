import { resolveModel } from '../../models/resolve.ts';
import type { ContentEvent, ScanEvent } from '../../session/events.ts';
import { countOf, type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { promptLabel } from '../shared/message-parts.ts';
import { compareFingerprints, type Fingerprint } from '../shared/prefix-change.ts';
import { Thread, type ThreadState } from '../shared/thread.ts';
import { isTyped } from './itemiser.ts';
import { systemTextFingerprint, toolTokensIn } from './system-parts.ts';
import { copilotUsage } from './usage.ts';

export interface AgentState {
  thread: ThreadState;
  /** The request whose usage has come, and whose message follows. */
  requestId: string | undefined;
  sentAt: number;
  toolTokens: number;
  system: Fingerprint | null;
  sent: { toolCount: number; system: Fingerprint | null } | null;
  compactionFrom: number | undefined;
  /** Prompts for permission that are open. */
  asking: number;
}

/** The events of one agent: the session's own, or a subagent's. */
export class AgentScanner {
  readonly thread: Thread;
  readonly state: AgentState;

  constructor(emit: (event: ScanEvent) => void, saved?: AgentState) {
    this.thread = new Thread(emit, saved?.thread);
    this.state = saved ?? {
      thread: this.thread.state,
      requestId: undefined,
      sentAt: 0,
      toolTokens: 0,
      system: null,
      sent: null,
      compactionFrom: undefined,
      asking: 0,
    };
  }

  chooseModel(model: unknown): void {
    if (model !== 'auto') this.thread.chooseModel('', textOf(model));
  }

  read(type: string, data: Fields, content: ContentEvent): void {
    const [{ thread, state }, { time, position }] = [this, content];
    if (toolTokensIn(data)) this.#noteTools(toolTokensIn(data), content);
    switch (type) {
      case 'user.message':
        if (isTyped(data)) thread.prompt(content, () => promptLabel(textOf(data.content)));
        else thread.emit(content);
        break;
      case 'system.message':
        if (data.role !== 'developer') state.system = systemTextFingerprint(textOf(data.content));
        thread.emit({ ...content, maySetPreamble: true });
        break;
      case 'assistant.turn_start':
        [state.sentAt, state.asking, state.requestId] = [time, 0, undefined];
        thread.work(time);
        thread.emit({ type: 'sending', time });
        break;
      case 'assistant.message':
        this.#readReply(data, content);
        break;
      case 'tool.execution_complete':
      case 'skill.invoked':
      case 'system.notification':
        thread.emit(content);
        break;
      case 'permission.requested':
      case 'permission.completed':
        state.asking = Math.max(0, state.asking + (type === 'permission.requested' ? 1 : -1));
        if (thread.state.turn?.isUnderWay)
          thread.work(time, { waitingFor: state.asking ? 'permission prompt' : undefined });
        break;
      case 'session.model_change':
      case 'session.auto_mode_resolved':
        this.chooseModel(data.newModel ?? data.chosenModel);
        break;
      case 'session.compaction_start':
        state.compactionFrom = position;
        break;
      case 'session.compaction_complete':
        if (countOf(data.tokenLimit)) thread.change({ recordedWindow: countOf(data.tokenLimit) });
        // It works in the background, and what came after its start stays.
        if (data.success === true && (data.outcome ?? 'applied') === 'applied')
          thread.compact(content, data.trigger === 'manual' ? 'manual' : 'auto', state.compactionFrom);
        state.compactionFrom = undefined;
        break;
      case 'session.usage_checkpoint':
        for (const { modelId, cacheTtlSeconds } of listOf(data.modelCacheState).map(fieldsOf))
          if (countOf(cacheTtlSeconds))
            thread.emit({ type: 'lifetime', model: toLabel(textOf(modelId)), ttlSeconds: countOf(cacheTtlSeconds) });
        break;
      case 'session.truncation':
        thread.emit({ type: 'drop', itemIds: [] });
        break;
      case 'session.context_cleared':
        thread.emit({ type: 'rewind', to: null });
        break;
      case 'abort':
        thread.interrupt(time);
        break;
      case 'session.error':
      case 'session.resume':
      case 'session.shutdown':
      case 'session.task_complete':
        thread.rest(time);
        break;
    }
  }

  request(usage: Fields, id: string, isReplayed: boolean, time: number): void {
    const { thread, state } = this;
    const model = textOf(usage.model) || (thread.state.setup.model ?? '');
    this.chooseModel(model);
    if (countOf(usage.maxPromptTokens)) thread.change({ recordedWindow: countOf(usage.maxPromptTokens) });
    const [toolCount, effort] = [countOf(usage.availableToolCount), toLabel(textOf(usage.reasoningEffort))];
    const earlier = state.sent?.toolCount ?? toolCount;
    state.requestId = thread.request(copilotUsage(usage, model), {
      id,
      isReplayed,
      sentAt: countOf(usage.duration) ? time - countOf(usage.duration) : state.sentAt || time,
      answeredAt: time,
      callsTools: countOf(usage.numToolCalls) > 0 || usage.finishReason === 'tool_calls',
      hasThinking: false,
      change:
        earlier === toolCount
          ? compareFingerprints('system', state.sent?.system, state.system)
          : { layer: 'tools', detail: `${earlier} → ${toolCount} tools` },
      settings: effort && !resolveModel(model).cacheSurvivesEffort ? { effort } : {},
    });
    state.sent = { toolCount, system: state.system };
  }

  #noteTools(tokens: number, content: ContentEvent): void {
    if (tokens === this.state.toolTokens) return;
    this.state.toolTokens = tokens;
    this.thread.emit({ ...content, aspect: 'preamble', maySetPreamble: true });
  }

  #readReply({ model, toolRequests }: Fields, content: ContentEvent): void {
    const { thread, state } = this;
    this.chooseModel(model);
    thread.emit({ ...content, requestId: state.requestId });
    const calls = listOf(toolRequests).map(fieldsOf);
    if (calls.some(({ name }) => name === 'ask_user')) thread.work(content.time, { waitingFor: 'input needed' });
    else if (calls.length) thread.work(content.time);
    else thread.rest(content.time);
  }
}
