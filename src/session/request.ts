import type { Item, RequestFacts, ResponseFacts, Setup } from './events.ts';
import type { WindowState } from './ledger/window-state.ts';

/** What bears on the size of the window: the client's set-up, and the most that the whole session shows to fit. */
export interface WindowEvidence {
  setup: Setup;
  /** The largest prompt on this model. */
  modelPeak: number;
  /** The largest prompt while nothing that sets the window changed. */
  setupPeak: number;
}

/** What came between two requests, other than appending. */
export type Change = 'compaction' | 'clearing' | 'rewind' | null;

/** The trigger of a compaction that the provider made within a request. */
export const SERVER_TRIGGER = 'server';
/** No new compaction: a rewind has gone back to just after an earlier one. */
export const RETURN_TRIGGER = 'rewind';

/** A request as a scan knows it: its figures and its place in the conversation, but not its items. */
export interface LoggedRequest extends RequestFacts, ResponseFacts {
  /** Its place in file order, from 0. */
  index: number;
  /** The request that it continues. After a rewind that is not the one before it in the file. */
  previous: this | null;
  follows: Change;
  /** What set off the compaction that it follows, in the harness's word. */
  trigger: string;
  /** Counted along its own chain, from 1. */
  turn: number;
  /** How much its turn has grown the prompt by now, and the turns before it did. Null where nothing can be compared. */
  turnGrowth: number | null;
  earlierGrowth: readonly (number | null)[];
  setup: Setup;
  /** Which of the session's stretches with one window it lies in. */
  stretch: number;
  /** The size of the first request after the latest compaction so far; 0 before any. */
  compactedTokens: number;
  /** When the client last renewed its cache without a new request. */
  renewedAt?: number;
  /** Prompt tokens of the session up to and including it, and how many of them came from the cache. */
  promptTokensSoFar: number;
  readTokensSoFar: number;
}

export interface Request extends LoggedRequest {
  /** The label of the prompt that it answers, if it is the first of its turn. */
  prompt: string | null;
  /** Its prompt, itemised. */
  context: WindowState;
  /** What it sent that the request before it had not. */
  added: readonly Item[];
  reply: Item[];
}
