import type { ContentEvent, Emit } from '../../session/events.ts';
import { type Fields, fieldsOf, textOf, timeOf } from '../../text/json-values.ts';
import { toId, toLabel, withoutControls } from '../../text/plain-text.ts';
import type { Scanner } from '../harness.ts';
import { callOf } from '../shared/provider-usage.ts';
import { AgentScanner, type AgentState } from './agent-scanner.ts';
import { type Billed, callsInTotals, copilotUsage } from './usage.ts';

interface FileState {
  id: string;
  time: number;
  /** A fork's own events begin here. */
  startedAt: number;
  hasUsageRecords: boolean;
  billed: Billed;
}

/** Other calls, such as those of a server's sampling, are billed but are no part of a conversation. */
const CONVERSATION = [undefined, 'conversation-agent', 'conversation-user', 'conversation-subagent'] as unknown[];

/** Reads Copilot CLI's events. Subagents share the file, and each has a scanner of its own. */
export class CopilotScanner implements Scanner {
  readonly #emit: Emit;
  readonly #state: FileState;
  readonly #main: AgentScanner;
  readonly #subagents = new Map<string, AgentScanner>();

  constructor(emit: Emit, state?: unknown) {
    const saved = state as ReturnType<CopilotScanner['save']>;
    this.#emit = emit;
    this.#main = new AgentScanner((event) => emit(event), saved?.main);
    this.#state = saved?.own ?? { id: '', time: 0, startedAt: 0, hasUsageRecords: false, billed: new Map() };
  }

  save(): { own: FileState; main: AgentState } | undefined {
    return this.#subagents.size ? undefined : { own: this.#state, main: this.#main.state };
  }

  read(record: Fields, position: number): void {
    const [state, type, data] = [this.#state, textOf(record.type), fieldsOf(record.data)];
    // These hold copies of the history.
    if (type.startsWith('model.')) return;
    state.time = timeOf(record.timestamp) ?? state.time;
    const agentId = toId(textOf(record.agentId ?? data.parentToolCallId));
    // The user answers a subagent's prompts too.
    const agent = agentId && !type.startsWith('permission.') ? this.#subagent(agentId) : this.#main;
    const callId = () => textOf(record.id) || `${state.id} ${position}`;
    if (type === 'session.usage_record') {
      this.#readUsage(data, agent, callId(), { type: 'content', position, time: state.time, record });
      return;
    }
    agent.read(type, data, { type: 'content', position, time: state.time, record });
    if (type === 'subagent.started') agent.thread.setTitle(toLabel(textOf(data.agentDisplayName)), position);
    else if (type === 'session.start' || type === 'session.resume') this.#readStart(data);
    else if (type === 'session.context_changed' && !agentId) this.#moveTo(data);
    else if (type === 'session.compaction_complete') this.#bill(fieldsOf(data.compactionTokensUsed), callId());
    else if (!state.hasUsageRecords) this.#billWithoutUsage(type, data, callId());
  }

  /** Until an older client shuts down, all that is known of its calls' cost is that it is not nothing. */
  #billWithoutUsage(type: string, { modelMetrics, outputTokens }: Fields, id: string): void {
    const { time, billed } = this.#state;
    if (type === 'assistant.message' && outputTokens !== undefined)
      this.#emit({ type: 'sideCall', call: callOf(copilotUsage({}, ''), id, time) });
    const calls = type === 'session.shutdown' ? callsInTotals(fieldsOf(modelMetrics), billed) : [];
    if (calls.length) this.#emit({ type: 'totals' });
    for (const [index, usage] of calls.entries()) this.#main.thread.sideCall(usage, `${id} ${index}`, time);
  }

  #subagent(id: string): AgentScanner {
    let agent = this.#subagents.get(id);
    if (!agent) {
      agent = new AgentScanner((event) => this.#emit(event, id));
      agent.thread.emit({ type: 'identity', id, parentId: this.#state.id || 'unknown' });
      this.#subagents.set(id, agent);
    }
    return agent;
  }

  #readStart({ sessionId, startTime, copilotVersion, selectedModel, context }: Fields): void {
    const [state, main] = [this.#state, this.#main];
    if (sessionId && !state.id) {
      [state.id, state.startedAt] = [toLabel(textOf(sessionId)), timeOf(startTime) ?? 0];
      const cwd = withoutControls(textOf(fieldsOf(context).cwd)) || undefined;
      this.#emit({ type: 'identity', id: state.id || undefined, cwd });
      main.thread.change({ clientVersion: toLabel(textOf(copilotVersion)) || null });
    } else this.#emit({ type: 'reload' });
    this.#moveTo(fieldsOf(context));
    main.chooseModel(selectedModel);
  }

  #moveTo({ cwd, branch }: Fields): void {
    if (textOf(cwd))
      this.#emit({ type: 'identity', movedTo: withoutControls(textOf(cwd)), branch: toLabel(textOf(branch)) });
  }

  #readUsage(data: Fields, agent: AgentScanner, id: string, content: ContentEvent): void {
    const [state, usage] = [this.#state, fieldsOf(data.usage)];
    state.hasUsageRecords = true;
    if (!CONVERSATION.includes(usage.interactionType)) {
      // The record of the compaction has that one.
      if (usage.interactionType !== 'conversation-compaction') this.#bill(usage, id);
      return;
    }
    agent.read('session.usage_record', data, content);
    agent.request(
      usage,
      id,
      state.time < state.startedAt && fieldsOf(usage.accounting).sourceSessionId !== state.id,
      state.time,
    );
  }

  #bill(usage: Fields, id: string): void {
    const [{ thread }, { time, startedAt }] = [this.#main, this.#state];
    const model = textOf(usage.model) || (thread.state.setup.model ?? '');
    if (time >= startedAt) thread.sideCall(copilotUsage(usage, model), id, time);
  }
}
