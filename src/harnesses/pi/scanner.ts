import { Recall, type SavedRecall } from '../../collections/recall.ts';
import { resolveModel } from '../../models/resolve.ts';
import type { ContentEvent, Emit, PreambleLayer } from '../../session/events.ts';
import { fileStamp } from '../../sources/file-stamp.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, epochOf, type Fields, fieldsOf, isFields, textOf, timeOf } from '../../text/json-values.ts';
import { toLabel, withoutControls } from '../../text/plain-text.ts';
import type { Scanner } from '../harness.ts';
import { OTHER_CACHE, vendorCache } from '../shared/cache-rules.ts';
import { compareFingerprints, type Fingerprint } from '../shared/prefix-change.ts';
import { nameAtProvider, type ProviderUsage } from '../shared/provider-usage.ts';
import { Thread, type ThreadState } from '../shared/thread.ts';
import { BACK_TO, blocksIn, userParts } from './itemiser.ts';
import { editsIn, withEdits } from './preamble.ts';

/** A resumed scan that meets a branch from further back starts again. */
const ENTRIES_SAVED = 200;

type Prefix = Record<PreambleLayer, Fingerprint | null>;

/** What the entries from one position on have inherited along their branch. */
interface Lineage {
  from: number;
  prefix: Prefix;
  /** The positions of the last entry that changed the prefix, and of the last summary. */
  systemAt: number;
  summaryAt: number | null;
}

const ROOT: Lineage = { from: -1, prefix: { tools: null, system: null }, systemAt: -1, summaryAt: null };

interface TreeState {
  count: number;
  lastId: string;
  /** A fork opens with copies of entries from before this. */
  forkedAt: number;
  time: number;
  thinking: string;
  lineages: Lineage[];
  sentPrefix: Prefix;
}

function usageIn(figures: unknown, provider: string, model: string): ProviderUsage {
  const { input, output, cacheRead, cacheWrite, cacheWrite1h, reasoning, cost } = fieldsOf(figures);
  return {
    provider,
    model,
    promptTokens: countOf(input) + countOf(cacheRead) + countOf(cacheWrite),
    readTokens: countOf(cacheRead),
    writeTokens: countOf(cacheWrite),
    hourWriteTokens: countOf(cacheWrite1h),
    outputTokens: countOf(output),
    thinkingTokens: countOf(reasoning),
    usd: fieldsOf(cost).total,
  };
}

/** Walks pi's tree of entries in the order of the file. An entry whose parent is not the last one starts a branch. */
export class PiScanner implements Scanner {
  readonly #thread: Thread;
  /** The position of each entry, which is also the mark just after it. */
  readonly #positions: Recall<number>;
  readonly #state: TreeState;

  constructor(emit: Emit, state?: unknown) {
    const saved = state as ReturnType<PiScanner['save']> | undefined;
    this.#thread = new Thread(emit, saved?.thread);
    this.#positions = new Recall(saved?.positions);
    this.#state = saved?.own ?? {
      count: 0,
      lastId: '',
      forkedAt: 0,
      time: 0,
      thinking: '',
      lineages: [],
      sentPrefix: ROOT.prefix,
    };
  }

  save(): { own: TreeState; thread: ThreadState; positions: SavedRecall<number> } {
    return { own: this.#state, thread: this.#thread.state, positions: this.#positions.save(ENTRIES_SAVED) };
  }

  read(record: Fields, position: number): void {
    const [state, { emit }] = [this.#state, this.#thread];
    // The oldest files are a plain list, and name an entry by its place in it.
    const id = textOf(record.id) || `#${state.count}`;
    state.count++;
    state.time = timeOf(record.timestamp) ?? state.time;
    if (record.type === 'session') {
      this.#readHeader(record);
      return;
    }
    const content: ContentEvent = { type: 'content', position, time: state.time, record };
    if (record.parentId !== undefined && (record.parentId ?? '') !== state.lastId) {
      const to = record.parentId === null ? null : this.#positionOf(textOf(record.parentId));
      if (to !== undefined) this.#branch(to, content);
    }
    this.#readEntry(record, content, `${id} ${state.time}`);
    state.lastId = id;
    this.#positions.set(digestOf(id), position);
    emit({ type: 'mark', id: position });
  }

  get #lineage(): Lineage {
    return this.#state.lineages.at(-1) ?? ROOT;
  }

  #inherit(from: number, changes: Partial<Lineage>): void {
    this.#state.lineages.push({ ...this.#lineage, ...changes, from });
  }

  #branch(to: number | null, content: ContentEvent): void {
    const [thread, left] = [this.#thread, this.#lineage];
    const taken = this.#state.lineages.findLast(({ from }) => to !== null && from <= to) ?? ROOT;
    thread.emit({ type: 'rewind', to });
    thread.state.summaryAt = taken.summaryAt;
    if (taken !== left) this.#inherit(content.position, taken);
    if (taken.systemAt !== left.systemAt)
      thread.emit({ ...content, aspect: BACK_TO + taken.systemAt, maySetPreamble: true });
  }

  #positionOf(id: string): number | undefined {
    return this.#positions.get(digestOf(id));
  }

  #readHeader({ id, cwd, parentSession, branchedFrom, provider, modelId }: Fields): void {
    const identity = { id: toLabel(textOf(id)) || undefined, cwd: withoutControls(textOf(cwd)) || undefined };
    this.#thread.emit({ type: 'identity', ...identity });
    // With that session gone, this is the only record of what the copies cost.
    const origin = textOf(parentSession ?? branchedFrom);
    if (origin && fileStamp(origin)) {
      this.#state.forkedAt = this.#state.time;
      this.#thread.emit({ type: 'basis', key: origin });
    }
    this.#thread.chooseModel(textOf(provider), textOf(modelId));
  }

  /** `callId` is unique across sessions, and the same in a fork's copy. */
  #readEntry(record: Fields, content: ContentEvent, callId: string): void {
    const [thread, state] = [this.#thread, this.#state];
    if (record.usage && state.time >= state.forkedAt) {
      const { provider = '', model } = thread.state.setup;
      const own = [
        textOf(record.provider) || provider,
        textOf(record.model) || nameAtProvider(provider, model ?? ''),
      ] as const;
      thread.sideCall(usageIn(record.usage, ...own), callId, state.time);
    }
    switch (record.type) {
      case 'message':
        this.#readMessage(fieldsOf(record.message), content, callId);
        break;
      case 'model_change':
        thread.chooseModel(textOf(record.provider), textOf(record.modelId));
        this.#noteEffort();
        break;
      case 'thinking_level_change':
        state.thinking = toLabel(textOf(record.thinkingLevel));
        this.#noteEffort();
        break;
      case 'compaction': {
        const keptFrom = this.#positionOf(textOf(record.firstKeptEntryId) || `#${countOf(record.firstKeptEntryIndex)}`);
        if (isFields(record.systemMessage)) this.#editPrefix(record.systemMessage, content.position, true);
        thread.compact({ ...content, maySetPreamble: true }, '', keptFrom);
        this.#inherit(content.position, { summaryAt: content.position });
        break;
      }
      case 'context_edit': {
        const position = this.#positionOf(textOf(record.targetId));
        if (position !== undefined) thread.emit({ type: 'drop', itemIds: [], position });
        if (position !== undefined && record.replacement) thread.emit(content);
        break;
      }
      case 'branch_summary':
      case 'custom_message':
        thread.emit(content);
        break;
      case 'usage':
        if (record.kind === 'cache_warm') thread.emit({ type: 'renewal', time: state.time });
        break;
      case 'session_info':
        thread.setTitle(toLabel(textOf(record.name)), content.position);
        break;
    }
  }

  #readMessage(message: Fields, content: ContentEvent, callId: string): void {
    const [thread, { time }] = [this.#thread, content];
    if (message.role === 'assistant') this.#readReply(message, content, callId);
    else if (message.role === 'system') {
      if (this.#lineage.prefix.system) thread.emit({ type: 'reload' });
      this.#editPrefix(message, content.position, false);
      thread.emit({ ...content, maySetPreamble: true });
    } else if (message.role === 'user') thread.prompt(content, () => userParts(message)[0]?.label ?? '');
    else if (!message.excludeFromContext) thread.emit(content);
    if (message.role === 'user' || (message.role === 'toolResult' && thread.state.turn?.isUnderWay))
      thread.emit({ type: 'sending', time });
  }

  #readReply(message: Fields, content: ContentEvent, id: string): void {
    const [thread, state, { time }] = [this.#thread, this.#state, content];
    const [provider, model] = [textOf(message.provider), textOf(message.model)];
    const has = (type: string) => blocksIn(message.content).some((block) => block.type === type);
    // The client never sends such a reply again.
    const isCutOff = message.stopReason === 'aborted' || message.stopReason === 'error';
    const callsTools = !isCutOff && has('toolCall');
    state.thinking = toLabel(textOf(message.thinkingLevel)) || state.thinking;
    thread.chooseModel(provider, model);
    this.#noteEffort();
    const [{ prefix }, { sentPrefix }, { effort }] = [this.#lineage, state, thread.state.setup];
    const requestId = thread.request(usageIn(message.usage, provider, model), {
      id,
      sentAt: epochOf(message.timestamp) ?? time,
      answeredAt: time,
      isReplayed: time < state.forkedAt,
      callsTools,
      hasThinking: has('thinking'),
      change:
        compareFingerprints('tools', sentPrefix.tools, prefix.tools) ??
        compareFingerprints('system', sentPrefix.system, prefix.system),
      settings: {
        ...(effort && { effort }),
        ...(state.thinking && { thinking: state.thinking === 'off' ? 'off' : 'on' }),
      },
    });
    if (requestId) state.sentPrefix = prefix;
    if (!isCutOff) thread.emit({ ...content, requestId });
    if (message.stopReason === 'aborted') thread.interrupt(time);
    else if (callsTools) thread.work(time);
    else thread.rest(time);
  }

  #noteEffort(): void {
    const model = resolveModel(this.#thread.state.setup.model ?? '');
    const breaksCache = !model.cacheSurvivesEffort && vendorCache(model.id) !== OTHER_CACHE;
    this.#thread.change({ effort: (breaksCache && this.#state.thinking) || null });
  }

  #editPrefix(message: Fields, position: number, isWhole: boolean): void {
    const [{ prefix }, edits] = [this.#lineage, editsIn(message)];
    const edited = (layer: PreambleLayer) =>
      withEdits(isWhole ? null : prefix[layer], edits[layer], (_name, text) => digestOf([text]));
    this.#inherit(position, { prefix: { tools: edited('tools'), system: edited('system') }, systemAt: position });
  }
}
