import { resolveModel } from '../../models/resolve.ts';
import { TARIFF } from '../../models/tariff.ts';
import type { ContentEvent, Emit, Setup } from '../../session/events.ts';
import { changedSetup, NO_SETUP } from '../../session/window-proof.ts';
import type { Source } from '../../sources/source.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, type Fields, fieldsOf, isFields, listOf, textOf, timeOf } from '../../text/json-values.ts';
import { toId, toLabel, withoutControls } from '../../text/plain-text.ts';
import type { Scanner } from '../harness.ts';
import { compareFingerprints, type Fingerprint } from '../shared/prefix-change.ts';
import { configKindsIn, isFromModel, messagePartsOf } from './item-parts.ts';
import { Lineage, type LineageState } from './lineage.ts';
import { limitReadingIn } from './plan-limits.ts';
import { type Known, type ResponseState, Responses } from './responses.ts';
import { parentOf, spawnedIn, subagentTitle } from './thread.ts';
import { toolName, toolParts } from './tool-parts.ts';

const TARIFFS_BY_TIER = new Map<unknown, number>([
  ['priority', TARIFF.fast],
  ['fast', TARIFF.fast],
  ['flex', TARIFF.flex],
]);

interface OwnState {
  setup: Setup;
  effort: string;
  tariff: number;
  turnId: string;
  hasTitle: boolean;
  ownFromOrdinal: number;
  hasRequests: boolean;
  tools: Fingerprint | null;
  sentTools: Fingerprint | null;
  /** The running total of tokens, and the last usage that had a record of its own. */
  total: number;
  recorded: string;
  marks: number;
  /** The mark at which each turn began, for a rollback. */
  turnStarts: number[];
  time: number;
}

/** Finds the course of a Codex rollout. Events for the UI repeat the history's text, and are never counted. */
export class CodexScanner implements Scanner {
  readonly #emit: Emit;
  readonly #state: OwnState;
  readonly #responses: Responses;
  readonly #lineage: Lineage;
  #position = 0;

  constructor(emit: Emit, source: Source | null, state?: unknown) {
    const saved = state as ReturnType<CodexScanner['save']> | undefined;
    this.#emit = emit;
    this.#lineage = new Lineage(source?.key, (key) => emit({ type: 'basis', key }), saved?.lineage);
    this.#responses = new Responses(emit, saved?.responses);
    this.#state = saved?.own ?? {
      setup: NO_SETUP,
      effort: '',
      tariff: 0,
      turnId: '',
      hasTitle: false,
      ownFromOrdinal: 0,
      hasRequests: false,
      tools: null,
      sentTools: null,
      total: -1,
      recorded: '',
      marks: 0,
      turnStarts: [],
      time: 0,
    };
  }

  save(): { own: OwnState; lineage: LineageState; responses: ResponseState } {
    return { own: this.#state, lineage: this.#lineage.state, responses: this.#responses.save() };
  }

  read(record: Fields, position: number): void {
    const [payload, state] = [fieldsOf(record.payload), this.#state];
    this.#position = position;
    state.time = timeOf(record.timestamp) ?? state.time;
    const isOwn = !(countOf(record.ordinal) < state.ownFromOrdinal);
    if (payload.type === 'additional_tools') {
      this.#addTools(payload, state.tools);
      this.#emit(this.#content(record, true));
    } else if (record.type === 'response_item') this.#readItem(record, payload);
    else if (record.type === 'event_msg') this.#readEvent(payload, isOwn);
    else if (record.type === 'turn_context') this.#readSettings(payload, payload.effort);
    else if (record.type === 'compacted') this.#readCompaction(record, payload);
    else if (record.type === 'session_meta') this.#readMeta(record, payload);
    else if (record.type === 'token_usage_record' && isOwn) {
      state.recorded = JSON.stringify(payload.usage);
      this.#readUsage(fieldsOf(payload.usage), textOf(payload.response_id) || String(position), textOf(payload.model));
    }
  }

  #content(record: Fields, maySetPreamble = false, opensTurn = false): ContentEvent {
    const [position, sourceKey, { time }] = [this.#position, this.#lineage.base, this.#state];
    return { type: 'content', position, sourceKey, time, record, requestId: undefined, maySetPreamble, opensTurn };
  }

  #setTitle(title: string): void {
    if (this.#state.hasTitle) return;
    this.#state.hasTitle = true;
    this.#emit({ type: 'title', title, place: { position: this.#position, sourceKey: this.#lineage.base } });
  }

  #readMeta(record: Fields, meta: Fields): void {
    const [state, lineage] = [this.#state, this.#lineage];
    const isFirst = !lineage.state.threadId;
    lineage.sawMeta(meta, state.hasRequests);
    if (isFirst) {
      const cwd = withoutControls(textOf(meta.cwd)) || undefined;
      this.#emit({
        type: 'identity',
        id: lineage.state.threadId,
        cwd,
        parentId: parentOf(meta),
        branch: toLabel(textOf(fieldsOf(meta.git).branch)),
      });
      if (subagentTitle(meta)) this.#setTitle(subagentTitle(meta));
      this.#emit(this.#content(record, true));
    }
    if (meta.history_base && !state.hasRequests) this.#readBase(fieldsOf(meta.history_base), textOf(meta.id));
    if (!lineage.base) state.ownFromOrdinal ||= countOf(meta.subagent_history_start_ordinal);
    this.#change({ clientVersion: toLabel(textOf(meta.cli_version)) || state.setup.clientVersion });
  }

  #readBase(reference: Fields, ownId: string): void {
    const base = this.#lineage.readBase(reference, (record, position) => this.read(record, position));
    this.#responses.flush();
    // A fork gets a cache key of its own.
    if (base && reference.thread_id !== ownId && !base.includes(ownId)) this.#responses.expectCold();
  }

  #readSettings(settings: Fields, effort: unknown): void {
    const state = this.#state;
    state.turnId = textOf(settings.turn_id) || state.turnId;
    state.effort = toLabel(textOf(effort)) || state.effort;
    const model = toLabel(textOf(settings.model)) || state.setup.model;
    this.#change({ model, effort: resolveModel(model ?? '').cacheSurvivesEffort ? null : state.effort || null });
  }

  #change(changes: Partial<Setup>): void {
    const setup = changedSetup(this.#state.setup, changes);
    if (setup !== this.#state.setup) this.#emit({ type: 'setup', setup });
    this.#state.setup = setup;
  }

  #readEvent(event: Fields, isOwn: boolean): void {
    const [info, state] = [fieldsOf(event.info), this.#state];
    const recordedWindow = countOf(event.model_context_window ?? info.model_context_window);
    if (recordedWindow && recordedWindow !== state.setup.recordedWindow) this.#change({ recordedWindow });
    const spawned = isOwn && !this.#lineage.isInForeignBase && spawnedIn(event);
    if (spawned) this.#emit({ type: 'subagent', id: spawned, time: state.time });
    const reading = isFields(event.rate_limits) && isOwn && limitReadingIn(event.rate_limits, state.time);
    if (reading) this.#emit({ type: 'limits', reading });
    if (event.type === 'token_count' && event.info) {
      const [total, usage] = [countOf(fieldsOf(info.total_token_usage).total_tokens), fieldsOf(info.last_token_usage)];
      // Events repeat, and current clients have already given the same figures in a record of their own.
      const isNew = total !== state.total && (!state.recorded || JSON.stringify(usage) !== state.recorded);
      state.total = total;
      if (isNew && isOwn) this.#readUsage(usage, String(total), '');
    } else if (event.type === 'task_started') {
      state.turnId = textOf(event.turn_id) || state.turnId;
      this.#responses.flush();
      this.#responses.input(null, state.time);
      this.#emit({ type: 'turn', turn: { isUnderWay: true, since: state.time } });
    } else if (event.type === 'task_complete' || event.type === 'turn_aborted') {
      this.#responses.flush();
      this.#emit({ type: 'turn', turn: { isUnderWay: false, since: state.time } });
      if (event.type === 'turn_aborted') this.#emit({ type: 'interruption' });
    } else if (event.type === 'thread_settings_applied') {
      const settings = fieldsOf(event.thread_settings);
      state.tariff = TARIFFS_BY_TIER.get(settings.service_tier) ?? 0;
      this.#readSettings(settings, settings.reasoning_effort);
    } else if (event.type === 'thread_rolled_back' && countOf(event.num_turns)) {
      this.#responses.flush();
      const [to] = state.turnStarts.splice(-countOf(event.num_turns));
      if (to !== undefined) this.#emit({ type: 'rewind', to });
    }
  }

  #readUsage(usage: Fields, name: string, ownModel: string): void {
    // After a compaction the client writes an estimate of its own, with no input.
    if (!countOf(usage.input_tokens)) return;
    const state = this.#state;
    const isBare = !this.#responses.hasReply;
    const isReplayed = this.#lineage.isReplayed(usage, isBare);
    // Nothing of such a request is in this window.
    if (isReplayed && isBare && !this.#lineage.base) return;
    const model = toLabel(ownModel) || (state.setup.model ?? '');
    if (!state.setup.model) this.#change({ model: model || null });
    const change = compareFingerprints('tools', state.sentTools, state.tools);
    const { effort } = state.setup;
    // The turn makes it unique across sessions, and the same in a fork's copy.
    const id = toId(`${state.turnId || this.#lineage.state.threadId}:${name}`);
    const own = { fingerprint: digestOf(id), isReplayed };
    const known: Known = { id, model, change, tariff: state.tariff, settings: effort ? { effort } : {}, ...own };
    this.#responses.usage(usage, known, this.#content({}));
    [state.sentTools, state.hasRequests] = [state.tools, true];
  }

  #readItem(record: Fields, item: Fields): void {
    const state = this.#state;
    if (isFromModel(item)) {
      this.#responses.output(this.#content(record), item);
      return;
    }
    const parts = messagePartsOf(item) ?? [];
    const [prompt, kinds] = [parts.find((part) => part.opensTurn), configKindsIn(parts)];
    if (kinds.length && state.hasRequests) this.#emit({ type: 'reload', kinds });
    if (prompt) {
      this.#responses.flush();
      state.turnStarts.push(++state.marks);
      this.#emit({ type: 'mark', id: state.marks });
      this.#setTitle(prompt.label);
    }
    this.#responses.input(this.#content(record, item.type === 'message', prompt !== undefined), state.time);
  }

  #readCompaction(record: Fields, { replacement_history }: Fields): void {
    const state = this.#state;
    this.#responses.flush();
    this.#emit({ type: 'compaction', time: state.time, trigger: '', kept: [] });
    state.turnStarts.length = 0;
    listOf(replacement_history)
      .map(fieldsOf)
      .filter((item) => item.type === 'additional_tools')
      .forEach((item, index) => void this.#addTools(item, index ? state.tools : null));
    this.#responses.input(this.#content(record, true), state.time);
  }

  #addTools(item: Fields, earlier: Fingerprint | null): void {
    const added = toolParts(item.tools).map((part) => [toolName(part), digestOf(part.texts)] as const);
    this.#state.tools = new Map([...(earlier ?? []), ...added]);
  }
}
