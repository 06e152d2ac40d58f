import { CAUSES, type Cause, type Loss } from '../../analysis/cache/misses.ts';
import type { Call } from '../../session/events.ts';
import type { LoggedRequest } from '../../session/request.ts';

/** A billed call to the API as a row of numbers: a gigabyte of transcripts has 100,000, and they must load at once. */
const COLUMN = {
  fingerprint: 0,
  role: 1,
  sentAt: 2,
  model: 3,
  context: 4,
  read: 5,
  write: 6,
  hourWrite: 7,
  output: 8,
  ttl: 9,
  tariff: 10,
  lost: 11,
  cause: 12,
  stretch: 13,
  webSearches: 14,
  priceLevel: 15,
} as const;
const ROW_LENGTH = Object.keys(COLUMN).length;
const CAUSE_IDS = Object.keys(CAUSES) as Cause[];

export interface Calls {
  rows: Float64Array;
  /** What the model column counts through. */
  models: string[];
}

/** A replayed request is billed to the session that made it, and has a row only for its size. */
const ROLE = { request: 0, sideCall: 1, replayed: 2 } as const;

export interface StoredCall extends Call {
  /** Its place among the rows. */
  row: number;
  isSideCall: boolean;
  lostTokens: number;
  cause: Cause;
  /** Which of the entry's windows it was sent in. */
  stretch: number;
}

/** Gathers calls as rows. */
export class RowWriter {
  readonly rows: number[] = [];
  readonly models: string[];

  constructor(models: string[]) {
    this.models = models;
  }

  get count(): number {
    return this.rows.length / ROW_LENGTH;
  }

  /** With the calls that were billed beside it. */
  addRequest(request: LoggedRequest, loss: Loss | null, firstStretch: number): void {
    this.#add(request, request.isReplayed ? ROLE.replayed : ROLE.request, loss, firstStretch + request.stretch);
    if (!request.isReplayed) for (const call of request.sideCalls ?? []) this.addSideCall(call);
  }

  addSideCall(call: Call): void {
    this.#add(call, ROLE.sideCall, null, 0);
  }

  #add(call: Call, role: number, loss: Loss | null, stretch: number): void {
    const { models } = this;
    if (!models.includes(call.model)) models.push(call.model);
    this.rows.push(
      call.fingerprint,
      role,
      call.sentAt,
      models.indexOf(call.model),
      call.contextTokens,
      call.cacheReadTokens,
      call.cacheWriteTokens,
      call.hourWriteTokens,
      call.outputTokens,
      call.ttlSeconds ?? 0,
      call.tariff,
      loss?.lostTokens ?? 0,
      loss ? CAUSE_IDS.indexOf(loss.cause) : 0,
      stretch,
      call.webSearches ?? 0,
      call.priceLevel ?? 0,
    );
  }
}

/** One object stands for each in turn: making 100,000 took a fifth of a run. */
const visited = {} as StoredCall;

/** Each call that was billed to the session. The visitor must not keep it. */
export function forEachCall({ rows, models }: Calls, visit: (call: StoredCall) => void): void {
  for (let row = 0; row < rows.length; row += ROW_LENGTH) {
    if (rows[row + COLUMN.role] === ROLE.replayed) continue;
    visited.row = row / ROW_LENGTH;
    visited.fingerprint = rows[row + COLUMN.fingerprint] as number;
    visited.isSideCall = rows[row + COLUMN.role] === ROLE.sideCall;
    visited.sentAt = rows[row + COLUMN.sentAt] as number;
    visited.model = models[rows[row + COLUMN.model] as number] as string;
    visited.contextTokens = rows[row + COLUMN.context] as number;
    visited.cacheReadTokens = rows[row + COLUMN.read] as number;
    visited.cacheWriteTokens = rows[row + COLUMN.write] as number;
    visited.hourWriteTokens = rows[row + COLUMN.hourWrite] as number;
    visited.outputTokens = rows[row + COLUMN.output] as number;
    visited.webSearches = rows[row + COLUMN.webSearches] as number;
    visited.priceLevel = rows[row + COLUMN.priceLevel] as number;
    visited.ttlSeconds = rows[row + COLUMN.ttl] || null;
    visited.tariff = rows[row + COLUMN.tariff] as number;
    visited.lostTokens = rows[row + COLUMN.lost] as number;
    visited.cause = CAUSE_IDS[rows[row + COLUMN.cause] as number] as Cause;
    visited.stretch = rows[row + COLUMN.stretch] as number;
    visit(visited);
  }
}

export function hasPromptOfSize({ rows }: Calls, tokens: number): boolean {
  for (let at = rows.indexOf(tokens); at >= 0; at = rows.indexOf(tokens, at + 1))
    if (at % ROW_LENGTH === COLUMN.context) return true;
  return false;
}

/** The fingerprints that stand in more than one row. Sorting finds them several times faster than a set of them all would. */
function repeatedFingerprints(all: readonly Calls[]): Set<number> {
  const ids = new Float64Array(all.reduce((sum, { rows }) => sum + rows.length / ROW_LENGTH, 0));
  let count = 0;
  for (const { rows } of all)
    for (let row = 0; row < rows.length; row += ROW_LENGTH) ids[count++] = rows[row + COLUMN.fingerprint] as number;
  ids.sort();
  const repeated = new Set<number>();
  for (let at = 1; at < count; at++) if (ids[at] === ids[at - 1]) repeated.add(ids[at] as number);
  return repeated;
}

/** A test that each call in these passes once, however many of them repeat it. */
export function firstSightTest(all: readonly Calls[]): (call: Call) => boolean {
  const [repeated, seen] = [repeatedFingerprints(all), new Set<number>()];
  return ({ fingerprint }) => !repeated.size || !repeated.has(fingerprint) || seen.size < seen.add(fingerprint).size;
}
