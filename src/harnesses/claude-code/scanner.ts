import type { Emit } from '../../session/events.ts';
import { type Fields, fieldsOf, textOf, textsOf, timeOf } from '../../text/json-values.ts';
import { toId, toLabel } from '../../text/plain-text.ts';
import type { Scanner } from '../harness.ts';
import { endpointTariff } from './endpoint.ts';
import { type IdentityState, IdentityTracker } from './identity.ts';
import { blocksOf } from './parts.ts';
import { shapeOfRequest, shapeOfSnapshot } from './preamble-parts.ts';
import { type ResponseState, ResponseTracker } from './responses.ts';
import type { Row } from './row.ts';
import { type Place, RowTree, type TreeState } from './row-tree.ts';
import { SentRequests, type SentState } from './sent-requests.ts';
import { type SetupState, SetupTracker } from './setup-tracker.ts';
import { sideCallsIn } from './usage.ts';
import { userTextPart } from './user-parts.ts';

const COMMAND_OUTPUT = /^(<local-command-stdout>|(?=## Context Usage))/;
const START: Place = { mark: null, request: 0, stage: -1, position: -1 };

interface OwnState {
  /** Whether the file's own conversation is a subagent's. Rows of the other kind belong to another window. */
  isSidechain: boolean | undefined;
  recordsRendering: boolean;
  recordsRequests: boolean;
  time: number;
  sideCall?: { model: string; sentAt: number };
  /** The instruction files, which are sent again only with the first prompt after a compaction. */
  instructions: { position: number; areCarried: boolean } | null;
}

interface Saved {
  own: OwnState;
  identity: IdentityState;
  setup: SetupState;
  tree: TreeState;
  sent: SentState;
  responses: ResponseState;
}

/** Finds the course of a Claude Code transcript, from client 1.0 on. */
export class ClaudeCodeScanner implements Scanner {
  readonly #emit: Emit;
  readonly #state: OwnState;
  readonly #identity: IdentityTracker;
  readonly #setup: SetupTracker;
  readonly #tree: RowTree;
  readonly #sent: SentRequests;
  readonly #responses: ResponseTracker;
  readonly #asides = new Map<number, ClaudeCodeScanner>();
  #position = 0;

  constructor(emit: Emit, state?: unknown) {
    const saved = state as Saved | undefined;
    this.#emit = emit;
    this.#state = saved?.own ?? {
      isSidechain: undefined,
      recordsRendering: false,
      recordsRequests: false,
      time: 0,
      instructions: null,
    };
    this.#identity = new IdentityTracker(emit, saved?.identity);
    this.#setup = new SetupTracker(emit, saved?.setup);
    this.#tree = new RowTree(saved?.tree);
    this.#sent = new SentRequests(saved?.sent);
    this.#responses = new ResponseTracker(emit, this.#setup, this.#tree, this.#sent, saved?.responses);
  }

  save(): Saved | undefined {
    if (this.#asides.size) return undefined;
    return {
      own: this.#state,
      identity: this.#identity.state,
      setup: this.#setup.state,
      tree: this.#tree.save(),
      sent: this.#sent.save(),
      responses: this.#responses.save(),
    };
  }

  read(record: Fields, position: number): void {
    const [type, state] = [textOf(record.type), this.#state];
    this.#position = position;
    if (type === 'user' || type === 'assistant') state.isSidechain ??= record.isSidechain === true;
    if (typeof record.uuid === 'string') {
      if ((record.isSidechain === true) === (state.isSidechain ?? record.isSidechain === true))
        this.#readRow(type, record);
      else this.#readAside(record);
    } else if (type === 'api-request-shape') {
      // A snapshot lays the same prompt out differently, so the two cannot be compared.
      if (!state.recordsRequests) this.#responses.forgetPrefixes();
      state.recordsRequests = true;
      this.#sent.sawShape(shapeOfRequest(fieldsOf(record.shape)), position, textOf(record.shapeHash));
      this.#preamble(position, record);
    } else if (type === 'api-request-blob') this.#sent.sawMessage(record, position);
    else if (type === 'api-request') {
      const prefix = this.#sent.select(textOf(record.shapeHash));
      if (prefix) this.#preamble(prefix.position);
      this.#emit({ type: 'sending', time: this.#sent.sawRequest(record).sentAt });
    } else this.#identity.sawRecord(type, record, position);
  }

  /** Clients before 2.0 wrote their subagents' rows into the parent's file, each chain from a root of its own. */
  #readAside(row: Fields): void {
    const [id, key] = [toId(textOf(row.uuid)), this.#tree.keyOf(row.uuid)];
    const scanner =
      this.#asides.get(this.#tree.keyOf(row.parentUuid)) ??
      this.#asides.get(key) ??
      new ClaudeCodeScanner((event) => this.#emit(event, id));
    this.#asides.set(key, scanner);
    scanner.read(row, this.#position);
  }

  #readRow(type: string, row: Row): void {
    const tree = this.#tree;
    const key = tree.keyOf(row.uuid);
    // Clients write some rows a second time when they resume or compact.
    if (tree.get(key)) {
      tree.carryOver(row.uuid);
      return;
    }
    const parent = tree.parentOf(row);
    let sideBranch = parent?.stage === tree.current.stage ? undefined : parent;
    if (type !== 'progress') {
      this.#state.time = timeOf(row.timestamp) ?? this.#state.time;
      this.#identity.sawRow(row);
      this.#setup.sawVersion(textOf(row.version));
    }
    if (type === 'attachment') this.#readAttachment(row);
    else if (row.subtype === 'microcompact_boundary') this.#readClearing(row);
    else if (type === 'assistant' || type === 'user' || row.subtype === 'local_command') {
      if (type === 'assistant') this.#readAssistant(row, parent);
      else this.#readUser(row, parent);
      sideBranch = undefined;
    } else if (row.subtype === 'compact_boundary') {
      this.#readCompaction(row);
      sideBranch = undefined;
    }
    tree.record(row.uuid, key, this.#position, sideBranch);
  }

  #readAssistant(row: Row, parent: Place | undefined): void {
    const { time, recordsRequests } = this.#state;
    if (fieldsOf(row.message).model === '<synthetic>') this.#emit({ type: 'sending', time: null });
    else this.#content(row, this.#responses.read(row, parent, time, recordsRequests), false, undefined);
  }

  #readUser(row: Fields, parent: Place | undefined): void {
    const content = row.type === 'user' ? fieldsOf(row.message).content : textOf(row.content);
    const isOneResult = Array.isArray(content) && content.length === 1 && fieldsOf(content[0]).type === 'tool_result';
    const opensTurn = !isOneResult && this.#readTexts(row, blocksOf(content), parent);
    this.#responses.sawInput(this.#state.time, opensTurn);
    const agentId = textOf(fieldsOf(row.toolUseResult).agentId);
    if (agentId && !row.forkedFrom)
      this.#emit({ type: 'subagent', id: `agent-${toLabel(agentId)}`, time: this.#state.time });
    if (!row.isDisplayOnly) this.#content(row, undefined, opensTurn, undefined);
  }

  /** Returns whether they open a turn. */
  #readTexts(row: Fields, blocks: readonly Fields[], parent: Place | undefined): boolean {
    const tree = this.#tree;
    const parts = blocks.filter((block) => block.type === 'text').map((block) => userTextPart(textOf(block.text), row));
    const opensTurn = parts.some((part) => part.opensTurn);
    const from = row.parentUuid === null && tree.current.stage && opensTurn ? START : parent;
    if (from && from.stage !== tree.current.stage && !blocks.some((block) => block.type === 'tool_result')) {
      this.#emit({ type: 'rewind', to: from.mark });
      tree.returnTo(from);
    }
    for (const part of parts) {
      const text = part.category === 'reminders' ? part.texts[0] : undefined;
      if (text && COMMAND_OUTPUT.test(text))
        this.#setup.sawCommandOutput(toLabel(text.replace(COMMAND_OUTPUT, ''), 400));
      if (text?.startsWith('[Request interrupted')) this.#emit({ type: 'interruption' });
      if (part.opensTurn) this.#identity.sawPrompt(part.label, this.#position);
      else if (part.category === 'prompts') this.#identity.sawCommand(part.label, this.#position);
    }
    if (opensTurn) tree.beginStage();
    return opensTurn;
  }

  #readAttachment(row: Row): void {
    const [attachment, state, position] = [fieldsOf(row.attachment), this.#state, this.#position];
    this.#responses.sawAttachment();
    state.recordsRendering ||= row.rendered !== undefined;
    if (attachment.type === 'prompt_snapshot' && !state.recordsRequests) {
      this.#sent.sawShape(shapeOfSnapshot(attachment), position);
      this.#preamble(position, row);
    } else if (attachment.type === 'model_call') {
      this.#readSideCall(row, attachment);
      return;
    } else if (attachment.type === 'model') {
      const id = textOf(fieldsOf(attachment.identity).modelId);
      this.#setup.sawModel(id, id);
    } else if (attachment.type === 'instructions' && !attachment.changed) {
      if (state.instructions?.areCarried)
        this.#emit({ type: 'drop', itemIds: [], position: state.instructions.position });
      state.instructions = { position, areCarried: false };
    }
    this.#content(row, undefined, false, state.recordsRendering ? 'rendered' : undefined);
  }

  /** A call outside the conversation has a row for what was sent, and then one for what came. */
  #readSideCall(row: Row, { sent, came }: Fields): void {
    const state = this.#state;
    if (sent) state.sideCall = { model: toLabel(textOf(fieldsOf(sent).model)), sentAt: state.time };
    const { model, sentAt } = state.sideCall ?? { model: '', sentAt: state.time };
    const origin = { model, sentAt, fingerprint: this.#tree.keyOf(row.uuid), tariff: endpointTariff('', model) };
    for (const call of sideCallsIn(fieldsOf(fieldsOf(came).usage), origin)) this.#emit({ type: 'sideCall', call });
  }

  #readClearing({ microcompactMetadata }: Fields): void {
    this.#emit({ type: 'drop', itemIds: textsOf(fieldsOf(microcompactMetadata).compactedToolIds) });
    this.#mark();
  }

  #readCompaction({ compactMetadata }: Fields): void {
    const [tree, { instructions, time }] = [this.#tree, this.#state];
    const { preservedMessages, preservedSegment, trigger } = fieldsOf(compactMetadata);
    const positionOf = (uuid: unknown) => tree.get(tree.keyOf(uuid))?.position ?? Number.NaN;
    const preserved = textsOf(fieldsOf(preservedMessages).uuids);
    const { headUuid, tailUuid } = fieldsOf(preservedSegment);
    const kept = (preserved.length ? preserved.map((uuid) => [uuid, uuid]) : [[headUuid, tailUuid]])
      .map(([from, to]): [number, number] => [positionOf(from), positionOf(to)])
      .filter(([from, to]) => from <= to);
    if (instructions) {
      instructions.areCarried = true;
      kept.push([instructions.position, instructions.position]);
    }
    this.#emit({ type: 'compaction', time, trigger: toLabel(textOf(trigger)), kept });
    this.#mark();
    tree.beginStage();
    tree.current.compactedAt = this.#position;
    for (const uuid of [...preserved, tailUuid]) tree.carryOver(uuid);
  }

  #content(record: Fields, requestId: string | undefined, opensTurn: boolean, aspect: string | undefined): void {
    const [position, { time }] = [this.#position, this.#state];
    this.#emit({ type: 'content', position, time, record, requestId, opensTurn, aspect });
    this.#mark();
  }

  #preamble(position: number, record?: Fields): void {
    this.#emit({ type: 'content', position, time: this.#state.time, record, maySetPreamble: true, aspect: 'preamble' });
  }

  #mark(): void {
    this.#tree.current.mark = this.#position;
    this.#emit({ type: 'mark', id: this.#position });
  }
}
