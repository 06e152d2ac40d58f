import type { Call, RecordPlace, TurnState } from './events.ts';
import type { LimitReading } from './limit-readings.ts';
import type { Change, LoggedRequest, WindowEvidence } from './request.ts';
import { newProof, type WindowProof } from './window-proof.ts';

export interface Identity {
  id: string;
  cwd: string | null;
  /** The same, unless it has moved. */
  startedIn: string | null;
  /** Set for a subagent. */
  parentId: string | null;
  /** The latest git branch on record. */
  branch: string | null;
  titleAt: RecordPlace | null;
}

/** What the next request would continue. */
export interface Head<R> {
  readonly request: R | null;
  readonly change: Change;
  /** A prompt has come since that request. */
  readonly opensTurn: boolean;
}

/** Where a session stands now, or stood when one of its requests was answered, apart from its items. */
export interface Standing<R extends LoggedRequest = LoggedRequest> extends Head<R> {
  /** The latest request in the file by then, which after a rewind is not `request`. */
  latest: R | null;
  evidence: WindowEvidence;
  /** When the request that is now on its way was sent, where the client records that. */
  sendingSince: number | null;
  /** When a compaction that no request has followed yet renewed the cache. */
  compactedAt: number | null;
  isInterrupted: boolean;
  turn: TurnState | null;
  isPresent: boolean;
}

/** Plain data with no text in it, so that the index can keep it. */
export interface LogState<R extends LoggedRequest = LoggedRequest> {
  identity: Identity;
  /** In file order. A saved log has only the latest. */
  requests: R[];
  /** Those that came with no request. */
  sideCalls: Call[];
  head: Head<R>;
  /** The head at each mark at which it was another than before. */
  marks: { id: number; head: Head<R> }[];
  isResumed: boolean;
  proof: WindowProof;
  sendingSince: number | null;
  compactedAt: number | null;
  isInterrupted: boolean;
  turn: TurnState | null;
  limitReadings: readonly LimitReading[];
  trigger: string;
  hasContent: boolean;
  /** There has been a prompt or a request. */
  hasBegun: boolean;
  lastContentAt: number;
}

export const NO_HEAD = { request: null, change: null, opensTurn: false };

export const newLogState = <R extends LoggedRequest>(id: string): LogState<R> => ({
  identity: { id, cwd: null, startedIn: null, parentId: null, branch: null, titleAt: null },
  requests: [],
  sideCalls: [],
  head: NO_HEAD,
  marks: [],
  isResumed: false,
  proof: newProof(),
  sendingSince: null,
  compactedAt: null,
  isInterrupted: false,
  turn: null,
  limitReadings: [],
  trigger: '',
  hasContent: false,
  hasBegun: false,
  lastContentAt: 0,
});

/** Clients also leave stubs, snapshots and empty files, and a subagent's is part of its parent's. */
export const isConversation = ({ hasBegun, identity }: LogState): boolean => hasBegun && identity.parentId === null;

/** A copy with only the latest requests, and those that they continue. It cannot be rewound past its last mark. */
export function latestOfLog(state: LogState, count: number): LogState {
  const copies = new Map<LoggedRequest | null, LoggedRequest>();
  const copyOf = (request: LoggedRequest | null) => copies.get(request) ?? (request && { ...request, previous: null });
  const requests = state.requests.slice(-count).map((request) => {
    copies.set(request, { ...request, previous: copyOf(request.previous) });
    return copyOf(request) as LoggedRequest;
  });
  const copyHead = (head: Head<LoggedRequest>) => ({ ...head, request: copyOf(head.request) });
  const marks = state.marks.slice(-1).map(({ id, head }) => ({ id, head: copyHead(head) }));
  return { ...state, requests, head: copyHead(state.head), marks, isResumed: true };
}
