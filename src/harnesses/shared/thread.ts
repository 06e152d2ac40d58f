import type {
  CompactionEvent,
  ContentEvent,
  PrefixChange,
  RequestFacts,
  ScanEvent,
  Setup,
  TurnState,
} from '../../session/events.ts';
import { changedSetup, NO_SETUP } from '../../session/window-proof.ts';
import { toId, toLabel } from '../../text/plain-text.ts';
import { ANTHROPIC_CACHE, OPENAI_CACHE, OTHER_CACHE, vendorCache } from './cache-rules.ts';
import { intactBeforeReasoning, type TurnReasoning } from './dropped-reasoning.ts';
import { cachedTokensOf, callOf, modelIdOf, type ProviderUsage } from './provider-usage.ts';

export interface ThreadState extends TurnReasoning {
  setup: Setup;
  hasTitle: boolean;
  turn: TurnState | null;
  /** The present model has read from a cache, which shows that it has one. */
  hasReadCache: boolean;
  /** Where writes to the cache go unreported: what the last request read, which is all that is known to be there. */
  provenTokens?: number;
  summaryAt: number | null;
}

export interface Exchange extends Pick<RequestFacts, 'id' | 'sentAt' | 'isReplayed' | 'intactTokens'> {
  answeredAt: number;
  callsTools: boolean;
  hasThinking: boolean;
  change?: PrefixChange | null;
  settings?: RequestFacts['settings'];
}

/** One conversation of a harness that talks to many providers. It turns what its scanner finds into events. */
export class Thread {
  readonly emit: (event: ScanEvent) => void;
  readonly state: ThreadState;

  constructor(emit: (event: ScanEvent) => void, saved?: ThreadState) {
    this.emit = emit;
    this.state = saved ?? {
      setup: NO_SETUP,
      opensTurn: false,
      hasTitle: false,
      turn: null,
      hasReadCache: false,
      summaryAt: null,
    };
  }

  change(changes: Partial<Setup>): void {
    const setup = changedSetup(this.state.setup, changes);
    if (setup !== this.state.setup) this.emit({ type: 'setup', setup });
    this.state.setup = setup;
  }

  chooseModel(provider: string, name: string): void {
    const model = modelIdOf(provider, name);
    if (!model) return;
    const isSame = model === this.state.setup.model;
    this.state.hasReadCache &&= isSame;
    this.change({ model, provider: toLabel(provider), ...(!isSame && { recordedWindow: null }) });
  }

  setTitle(title: string, position: number): void {
    if (!title) return;
    this.state.hasTitle = true;
    this.emit({ type: 'title', title, place: { position } });
  }

  /** The first one names the session, unless something else has. */
  prompt(content: ContentEvent, label: () => string): void {
    if (!this.state.hasTitle) this.setTitle(label(), content.position);
    this.state.opensTurn = true;
    this.emit({ ...content, opensTurn: true });
    this.work(content.time);
  }

  /** A turn is under way. */
  work(time: number, { waitingFor, tool }: Pick<TurnState, 'waitingFor' | 'tool'> = {}): void {
    const { turn } = this.state;
    const goesOn = turn?.isUnderWay && turn.waitingFor === waitingFor;
    if (!goesOn || turn.tool !== tool)
      this.#setTurn({ isUnderWay: true, since: goesOn ? turn.since : time, waitingFor, tool });
  }

  rest(time: number): void {
    if (!this.state.turn?.isUnderWay) return;
    this.emit({ type: 'sending', time: null });
    this.#setTurn({ isUnderWay: false, since: time });
  }

  interrupt(time: number): void {
    this.rest(time);
    this.emit({ type: 'interruption' });
  }

  #setTurn(turn: TurnState): void {
    this.state.turn = turn;
    this.emit({ type: 'turn', turn });
  }

  /** Returns its id. A request that failed has no figures, and is none. */
  request(usage: ProviderUsage, exchange: Exchange): string | undefined {
    if (!usage.promptTokens) return undefined;
    const { state } = this;
    const { answeredAt, isReplayed, change = null, settings = {} } = exchange;
    const id = toId(exchange.id);
    const call = callOf(usage, id, Math.min(exchange.sentAt, answeredAt));
    const rule = vendorCache(call.model);
    const hasReasoned = rule === OPENAI_CACHE && (exchange.hasThinking || Boolean(usage.thinkingTokens));
    const beforeReasoning = intactBeforeReasoning(state, call.model, call.contextTokens, hasReasoned);
    // A provider that has never reported a read may have no cache to miss.
    const provenTokens = rule === OTHER_CACHE && !state.hasReadCache ? 0 : state.provenTokens;
    const intactTokens = exchange.intactTokens ?? provenTokens ?? beforeReasoning;
    state.provenTokens = rule === ANTHROPIC_CACHE && !call.cacheWriteTokens ? call.cacheReadTokens : undefined;
    state.hasReadCache ||= call.cacheReadTokens > 0;
    const facts = { id, isReplayed, change, settings, intactTokens, cachedTokens: cachedTokensOf(call) };
    this.emit({ type: 'request', request: Object.assign(call, facts) });
    const response = {
      answeredAt,
      outputTokens: usage.outputTokens,
      thinkingTokens: usage.thinkingTokens || null,
      outcome: exchange.callsTools ? 'callsTools' : 'endsTurn',
    } as const;
    this.emit({ type: 'response', requestId: id, response });
    return id;
  }

  sideCall(usage: ProviderUsage, id: string, time: number): void {
    if (usage.promptTokens) this.emit({ type: 'sideCall', call: callOf(usage, id, time) });
  }

  /** The summary takes the place of all before `keptFrom`, and of the last summary wherever that lies. */
  compact(summary: ContentEvent, trigger: string, keptFrom: number | undefined): void {
    const { position, time } = summary;
    const [from, earlier] = [keptFrom ?? position, this.state.summaryAt ?? -1];
    const kept: CompactionEvent['kept'] = [
      [from, earlier - 1],
      [Math.max(from, earlier + 1), position - 1],
    ];
    this.emit({ type: 'compaction', time, trigger, kept: kept.filter(([first, last]) => first <= last) });
    this.emit(summary);
    [this.state.summaryAt, this.state.beforeReasoning] = [position, undefined];
  }
}
