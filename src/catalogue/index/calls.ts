import { CAUSES, type Cause, type Loss } from '../../analysis/cache/misses.ts';
import type { Usage } from '../../session/events.ts';
import type { LoggedRequest } from '../../session/request.ts';
import { digestOf } from '../../text/digest.ts';

/** A billed call to the API as a row of numbers: a gigabyte of transcripts has 100,000, and they must load at once. */
const COLUMN = {
  id: 0,
  isSideCall: 1,
  sentAt: 2,
  model: 3,
  context: 4,
  read: 5,
  write: 6,
  hourWrite: 7,
  output: 8,
  ttl: 9,
  priceFactor: 10,
  lost: 11,
  cause: 12,
  stretch: 13,
} as const;
export const ROW_LENGTH = Object.keys(COLUMN).length;
const CAUSE_IDS = Object.keys(CAUSES) as Cause[];

export interface Calls {
  rows: Float64Array;
  /** What the model column counts through. */
  models: string[];
}

export interface Call extends Usage {
  /** The same in each transcript that repeats it. */
  id: number;
  isSideCall: boolean;
  sentAt: number;
  ttlSeconds: number | null;
  priceFactor: number | null;
  lostTokens: number;
  cause: Cause;
  /** Which of the entry's windows it was sent in. */
  stretch: number;
}

/** Adds the rows of a request and of the calls that were billed with it. */
export function addRows(
  rows: number[],
  models: string[],
  request: LoggedRequest,
  loss: Loss | null,
  firstStretch: number,
): void {
  const add = (call: Usage, side: number) => {
    if (!models.includes(call.model)) models.push(call.model);
    rows.push(
      digestOf(side ? `${request.id}+${side}` : request.id),
      Math.sign(side),
      request.sentAt,
      models.indexOf(call.model),
      call.contextTokens,
      call.cacheReadTokens,
      call.cacheWriteTokens,
      call.hourWriteTokens,
      call.outputTokens,
      request.ttlSeconds ?? 0,
      request.priceFactor ?? 0,
      loss && !side ? loss.lostTokens : 0,
      loss ? CAUSE_IDS.indexOf(loss.cause) : 0,
      firstStretch + request.stretch,
    );
  };
  add(request, 0);
  request.sideCalls?.forEach((call, index) => void add(call, index + 1));
}

export function forEachCall({ rows, models }: Calls, visit: (call: Call) => void): void {
  for (let row = 0; row < rows.length; row += ROW_LENGTH) {
    visit({
      id: rows[row + COLUMN.id] as number,
      isSideCall: rows[row + COLUMN.isSideCall] === 1,
      sentAt: rows[row + COLUMN.sentAt] as number,
      model: models[rows[row + COLUMN.model] as number] as string,
      contextTokens: rows[row + COLUMN.context] as number,
      cacheReadTokens: rows[row + COLUMN.read] as number,
      cacheWriteTokens: rows[row + COLUMN.write] as number,
      hourWriteTokens: rows[row + COLUMN.hourWrite] as number,
      outputTokens: rows[row + COLUMN.output] as number,
      ttlSeconds: rows[row + COLUMN.ttl] || null,
      priceFactor: rows[row + COLUMN.priceFactor] || null,
      lostTokens: rows[row + COLUMN.lost] as number,
      cause: CAUSE_IDS[rows[row + COLUMN.cause] as number] as Cause,
      stretch: rows[row + COLUMN.stretch] as number,
    });
  }
}

export function hasPromptOfSize({ rows }: Calls, tokens: number): boolean {
  for (let at = rows.indexOf(tokens); at >= 0; at = rows.indexOf(tokens, at + 1))
    if (at % ROW_LENGTH === COLUMN.context) return true;
  return false;
}

/** The ids that stand in more than one row. Sorting finds them several times faster than a set of them all would. */
export function repeatedIds(all: readonly Calls[]): Set<number> {
  const ids = new Float64Array(all.reduce((sum, { rows }) => sum + rows.length / ROW_LENGTH, 0));
  let count = 0;
  for (const { rows } of all)
    for (let row = 0; row < rows.length; row += ROW_LENGTH) ids[count++] = rows[row + COLUMN.id] as number;
  ids.sort();
  const repeated = new Set<number>();
  for (let at = 1; at < count; at++) if (ids[at] === ids[at - 1]) repeated.add(ids[at] as number);
  return repeated;
}
