import { OutOfReach } from '../collections/recall.ts';
import { isSameModel } from '../models/resolve.ts';
import type { RequestFacts, ResponseFacts, ScanEvent } from './events.ts';
import { withReading } from './limit-readings.ts';
import { type Head, type LogState, NO_HEAD, type Standing } from './log-state.ts';
import { type LoggedRequest, RETURN_TRIGGER, SERVER_TRIGGER } from './request.ts';
import { evidenceIn, notePrompt, noteSetup, retractPrompt } from './window-proof.ts';

const TURNS_KEPT = 9;

/** A session's requests and how they follow one another. The scan and the fold both go through this. */
export class RequestLog<R extends LoggedRequest = LoggedRequest> {
  readonly state: LogState<R>;
  readonly #complete: (request: LoggedRequest) => R;

  /** `complete` adds what its owner knows of each request. */
  constructor(state: LogState<R>, complete: (request: LoggedRequest) => R) {
    this.state = state;
    this.#complete = complete;
  }

  apply(event: ScanEvent): void {
    const { state } = this;
    const { head, identity } = state;
    switch (event.type) {
      case 'content':
        state.hasContent = true;
        state.lastContentAt = event.time;
        if (event.opensTurn) [state.head, state.hasBegun] = [{ ...head, opensTurn: true }, true];
        break;
      case 'mark':
        if (state.marks.at(-1)?.head !== head) state.marks.push({ id: event.id, head });
        break;
      case 'response':
        this.#addResponse(event.requestId, event.response);
        break;
      case 'request':
        this.#addRequest(event.request);
        break;
      case 'revision':
        this.#revise(event.request);
        break;
      case 'sideCall':
        state.sideCalls.push(event.call);
        break;
      case 'totals':
        state.sideCalls = state.sideCalls.filter(({ model }) => model);
        break;
      case 'identity':
        identity.id = event.id ?? identity.id;
        identity.startedIn ??= event.cwd ?? null;
        identity.cwd = event.movedTo ?? identity.cwd ?? identity.startedIn;
        identity.parentId = event.parentId ?? identity.parentId;
        identity.branch = event.branch === undefined ? identity.branch : event.branch || null;
        break;
      case 'title':
        identity.titleAt = event.place;
        break;
      case 'setup':
        noteSetup(state.proof, event.setup);
        break;
      case 'turn':
        state.turn = event.turn;
        break;
      case 'limits':
        state.limitReadings = withReading(state.limitReadings, event.reading);
        break;
      case 'renewal':
        if (state.requests.length) (state.requests.at(-1) as R).renewedAt = event.time;
        break;
      case 'lifetime': {
        const latest = state.requests.at(-1);
        if (latest && isSameModel(latest.model, event.model)) latest.ttlSeconds ??= event.ttlSeconds;
        break;
      }
      case 'interruption':
        [state.sendingSince, state.isInterrupted] = [null, true];
        break;
      case 'sending':
        state.sendingSince = event.time;
        break;
      case 'compaction':
        [state.trigger, state.compactedAt] = [event.trigger, event.time];
        state.head = { request: head.request, change: 'compaction', opensTurn: false };
        break;
      case 'drop':
        if (head.change !== 'compaction') state.head = { ...head, change: 'clearing' };
        break;
      case 'rewind':
        this.#rewind(event.to);
        break;
    }
  }

  /** The latest request with this id. */
  find(id: string): R | undefined {
    const found = this.state.requests.findLast((request) => request.id === id);
    if (!found && this.state.isResumed) throw new OutOfReach();
    return found;
  }

  present(): Standing<R> {
    const { head, requests, proof, sendingSince, compactedAt, isInterrupted, turn } = this.state;
    const latest = requests.at(-1) ?? null;
    return {
      ...head,
      latest,
      evidence: evidenceIn(proof),
      sendingSince,
      compactedAt,
      isInterrupted,
      turn,
      isPresent: true,
    };
  }

  at(request: R): Standing<R> {
    const evidence = evidenceIn(this.state.proof, request.stretch);
    return {
      ...NO_HEAD,
      request,
      latest: request,
      evidence: { ...evidence, setup: { ...evidence.setup, effort: request.setup.effort } },
      sendingSince: null,
      compactedAt: null,
      isInterrupted: false,
      turn: null,
      isPresent: false,
    };
  }

  #rewind(to: number | null): void {
    const { state } = this;
    const head = to === null ? NO_HEAD : state.marks.findLast((mark) => mark.id <= to)?.head;
    if (!head) throw new OutOfReach();
    state.head = { ...head, change: head.change ?? 'rewind' };
    if (head.change === 'compaction' && state.compactedAt === null) state.trigger = RETURN_TRIGGER;
  }

  #addRequest(facts: RequestFacts): void {
    const { state } = this;
    const request = this.#complete(this.#describe(facts, state.head, state.requests.at(-1)));
    state.requests.push(request);
    state.hasBegun = true;
    state.head = { request, change: null, opensTurn: false };
    state.sendingSince = null;
    state.compactedAt = null;
    state.isInterrupted = false;
  }

  /** In place, because marks and items already point to it. */
  #revise(facts: RequestFacts): void {
    const { requests } = this.state;
    const request = requests.at(-1) as R;
    const { previous, follows: change, turn } = request;
    retractPrompt(this.state.proof);
    const head = { request: previous, change, opensTurn: turn !== previous?.turn };
    Object.assign(request, this.#describe(facts, head, requests.at(-2)));
  }

  #describe(facts: RequestFacts, head: Head<R>, last: R | undefined): LoggedRequest {
    const { state } = this;
    const { request: previous, opensTurn } = head;
    const { contextTokens, isCompacted } = facts;
    const change = isCompacted ? 'compaction' : head.change;
    notePrompt(state.proof, contextTokens);
    const growth = previous && (!change || change === 'rewind') ? contextTokens - previous.contextTokens : null;
    const grown = previous && !opensTurn ? previous.turnGrowth : null;
    const earlier = previous?.earlierGrowth ?? [];
    // Field by field, so that requests share one shape whichever scanner made them.
    return {
      id: facts.id,
      fingerprint: facts.fingerprint,
      isReplayed: facts.isReplayed,
      isCompacted,
      model: facts.model,
      sentAt: facts.sentAt,
      contextTokens,
      cacheReadTokens: facts.cacheReadTokens,
      cacheWriteTokens: facts.cacheWriteTokens,
      hourWriteTokens: facts.hourWriteTokens,
      cachedTokens: facts.cachedTokens,
      intactTokens: facts.intactTokens,
      // A request that only reads renews the tier that was written before.
      ttlSeconds:
        facts.ttlSeconds ??
        (facts.cacheReadTokens && last && isSameModel(last.model, facts.model) ? last.ttlSeconds : null),
      tariff: facts.tariff,
      priceLevel: facts.priceLevel,
      change: facts.change,
      settings: facts.settings,
      sideCalls: facts.sideCalls,
      index: last ? last.index + 1 : 0,
      previous,
      follows: change,
      trigger: isCompacted ? SERVER_TRIGGER : change === 'compaction' ? state.trigger : '',
      turn: (previous?.turn ?? 0) + Number(!previous || opensTurn),
      turnGrowth: grown === null ? growth : grown + (growth ?? 0),
      earlierGrowth: previous && opensTurn ? [previous.turnGrowth, ...earlier].slice(0, TURNS_KEPT) : earlier,
      setup: evidenceIn(state.proof).setup,
      stretch: state.proof.stretches.length - 1,
      compactedTokens: change === 'compaction' ? contextTokens : (last?.compactedTokens ?? 0),
      promptTokensSoFar: (last?.promptTokensSoFar ?? 0) + contextTokens,
      readTokensSoFar: (last?.readTokensSoFar ?? 0) + facts.cacheReadTokens,
      answeredAt: facts.sentAt,
      outputTokens: 0,
      thinkingTokens: null,
      webSearches: 0,
      outcome: null,
      diagnosis: null,
    };
  }

  #addResponse(requestId: string, response: ResponseFacts): void {
    const request = this.find(requestId);
    if (!request) return;
    request.answeredAt = Math.max(request.answeredAt, response.answeredAt);
    request.outputTokens = Math.max(
      response.outcome && response.outputTokens ? 0 : request.outputTokens,
      response.outputTokens,
    );
    request.thinkingTokens = response.thinkingTokens ?? request.thinkingTokens;
    request.webSearches = response.webSearches || request.webSearches;
    request.outcome = response.outcome ?? request.outcome;
    request.diagnosis = response.diagnosis ?? request.diagnosis;
  }
}
