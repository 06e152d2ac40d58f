import type { Fields } from '../text/json-values.ts';
import type { Estimate } from '../tokens/estimate.ts';
import type { Category } from './categories.ts';
import type { LimitReading } from './limit-readings.ts';

/** Where a record is: in the session's own source, or in the one with this key, which the session builds on. */
export interface RecordPlace {
  position: number;
  sourceKey?: string;
}

export interface Todo {
  id: string;
  /** Not repeated when only its state changes. */
  title?: string;
  isOpen?: boolean;
}

/** What a tool call did, as far as advice and review need to know. */
export interface Action {
  /** `write` replaces a whole file. `answer` hands a subagent's result back. `plan` asks for a plan's approval. */
  kind: 'read' | 'edit' | 'write' | 'command' | 'answer' | 'plan' | 'other';
  tool: string;
  target: string;
  /** The stretch of a file that was read, if not all of it. */
  range?: string;
  /** The agent's to-do items that it set. With `isWhole`, there are no others. */
  todos?: { isWhole: boolean; items: readonly Todo[] };
  /** The command was refused, stopped or mistyped, so its failure says nothing of the project. */
  didNotRun?: boolean;
}

/** A config entry, as `kind:name`, that accounts for a share of an item. */
export interface Owner {
  key: string;
  share: number;
  /** A skill that is listed without its description. */
  isBare?: boolean;
  /** A note about a file, which counts only if that file is config. */
  isNote?: boolean;
}

/** An event that often goes with a cache miss, though it changes nothing on record. */
export type Disturbance = 'tool-search' | 'interruption' | 'editor-context';

/** One thing in the window. It holds no text: that stays in its record. Its position is -1 if it has none. */
export interface Item extends RecordPlace {
  id: string;
  category: Category;
  label: string;
  estimate: Estimate;
  /** Part of it has no text on record, so the estimate is loose. */
  isOpaque?: boolean;
  /** A message that starts a turn. */
  opensTurn?: boolean;
  action?: Action;
  hasFailed?: boolean;
  owners?: readonly Owner[];
  /** It names every entry of this kind that the session started with. */
  listsAll?: string;
  /** The config entry that it invokes, triggers or calls. */
  uses?: string;
  disturbance?: Disturbance;
  /** Equal for tool results with the same text. */
  digest?: number;
  /** The index of the first request that carried it. The session fills this in. */
  since: number;
}

/** The model and client that the next request will use, with what the transcript says of their window. */
export interface Setup {
  model: string | null;
  /** Who serves it, where the client talks to many. */
  provider?: string;
  clientVersion: string | null;
  /** Set only where a change of effort breaks the cache. */
  effort: string | null;
  recordedModelWindow: number | null;
  /** The window that the client said it divides by. */
  recordedWindow: number | null;
  /** An auto-compact window that the user set during the session. */
  chosenWindow: number | null;
}

/** What one call to the API is billed for. */
export interface Usage {
  model: string;
  contextTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** The part of the write that went to the one-hour tier. */
  hourWriteTokens: number;
  outputTokens: number;
  webSearches?: number;
}

/** All that it takes to price a call. */
export interface Call extends Usage {
  /** The same in each transcript that repeats it. */
  fingerprint: number;
  sentAt: number;
  /** The cache tier that it wrote to; null where it wrote nothing or the cache has no tiers. */
  ttlSeconds: number | null;
  /** A sum of `TARIFF`'s flags. */
  tariff: number;
  /** Where the client recorded its cost: the input price that gives that cost, with the others in their usual ratios. */
  priceLevel?: number;
}

export type PreambleLayer = 'tools' | 'system';
export type Layer = PreambleLayer | 'messages';

/** A recorded difference from the previous request, other than messages appended. */
export interface PrefixChange {
  layer: Layer;
  detail: string;
  /** In the first message, which holds the project's instructions. */
  isAtStart?: boolean;
  /** The record of the message that changed, for the fold to quote. */
  messageAt?: number;
}

export interface RequestFacts extends Omit<Call, 'outputTokens' | 'webSearches'> {
  id: string;
  /** Another session made it, and this one starts from a copy. */
  isReplayed?: boolean;
  /** The provider compacted the conversation before it answered. */
  isCompacted?: boolean;
  /** How much of its prompt it left in the cache. */
  cachedTokens: number;
  /** Where the provider drops content by design: how much of the previous prompt comes before that. */
  intactTokens?: number;
  change: PrefixChange | null;
  /** Options that are part of what the cache matches, by name. */
  settings: Readonly<Record<string, string>>;
  /** Other calls that were billed with it, such as an advisor's. */
  sideCalls?: Call[];
}

export interface ResponseFacts {
  answeredAt: number;
  outputTokens: number;
  thinkingTokens: number | null;
  webSearches?: number;
  /** Null while the response streams, when `outputTokens` may be a placeholder. */
  outcome: 'callsTools' | 'endsTurn' | null;
  /** The layer in which the API says that the prompt changed. */
  diagnosis?: Layer | null;
}

/** A record holds something that is sent to the model. The scan notes only that; the fold makes items of it. */
export interface ContentEvent extends RecordPlace {
  type: 'content';
  time: number;
  /** The record, where the scanner still has it. */
  record?: Fields;
  /** The request that it is the reply to. */
  requestId?: string;
  opensTurn?: boolean;
  /** It may set the preamble, which outlasts compactions. */
  maySetPreamble?: boolean;
  /** Which part of the record is meant, or how to take it, in the harness's own terms. */
  aspect?: string;
}

export interface CompactionEvent {
  type: 'compaction';
  time: number;
  trigger: string;
  /** Everything goes but the preamble and the items whose positions lie in these ranges. */
  kept: [from: number, to: number][];
}

export interface TurnState {
  isUnderWay: boolean;
  since: number;
  /** What it needs from the user. */
  waitingFor?: string;
  /** The name of the tool that is running, where its call is recorded only afterwards. */
  tool?: string;
}

/** What a scanner finds. None of it needs an item, or the text of a bulky record. */
export type ScanEvent =
  | { type: 'identity'; id?: string; cwd?: string; movedTo?: string; parentId?: string; branch?: string }
  /** What the scanner finds rests on another source too. With no key, that source was not found, but may be later. */
  | { type: 'basis'; key: string | null }
  | { type: 'title'; title: string; place: RecordPlace }
  | { type: 'setup'; setup: Setup }
  | ContentEvent
  /** A request is on its way, or with null has failed. */
  | { type: 'sending'; time: number | null }
  /** The client has read these kinds of config again, or without a list, all of it. */
  | { type: 'reload'; kinds?: readonly string[] }
  /** A turn has begun or ended, where the client records that. */
  | { type: 'turn'; turn: TurnState }
  | { type: 'limits'; reading: LimitReading }
  /** The client has sent the latest prompt again, only to keep it in the cache. */
  | { type: 'renewal'; time: number }
  /** The service has said, after the latest request, how long it keeps this model's cache. */
  | { type: 'lifetime'; model: string; ttlSeconds: number }
  /** The user has stopped the turn. */
  | { type: 'interruption' }
  | { type: 'request'; request: RequestFacts }
  /** The latest request's figures were provisional, and these take their place. */
  | { type: 'revision'; request: RequestFacts }
  /** A billed call that is no part of the conversation, such as one that writes a summary. */
  | { type: 'sideCall'; call: Call }
  /** Totals follow that cover the side calls with no model so far, which stood for calls with no figures. */
  | { type: 'totals' }
  /** It has started a subagent. */
  | { type: 'subagent'; id: string; time: number }
  /** May come several times for a request. While it streams, the largest figures count. */
  | { type: 'response'; requestId: string; response: ResponseFacts }
  | CompactionEvent
  /** Takes out the items with these ids, and those of the record at this position. */
  | { type: 'drop'; itemIds: string[]; position?: number }
  /** A point that a rewind can return to. Ids rise. */
  | { type: 'mark'; id: number }
  /** Returns to a mark, or with null to the start. */
  | { type: 'rewind'; to: number | null };

/** What an itemiser makes of content. */
export type ItemEvent =
  /** The tool definitions or system prompt that stand before the conversation, replacing the last of that layer. */
  | { type: 'preamble'; layer: PreambleLayer; items: Item[] }
  | { type: 'input'; item: Item }
  | { type: 'output'; requestId: string; item: Item };

export type SessionEvent = ScanEvent | ItemEvent;

/** `subagentId` is given for a subagent whose records lie among its parent's. */
export type Emit<Event = ScanEvent> = (event: Event, subagentId?: string) => void;
