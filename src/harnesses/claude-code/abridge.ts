import type { Abridger } from '../../sources/source.ts';
import { type Fields, parseFields } from '../../text/json-values.ts';
import type { Row } from './row.ts';

// Nine tenths of a transcript's bytes lie in the bulky value of a row: a reply's blocks, a tool's result, an attachment.
// A row is cut around that value, and the pieces are parsed only when they differ from the last row's. A quote inside
// a JSON string is escaped, so a search for `"key":` never lands in text.

// Repeats are bounded, because each takes room on the stack.
const STRING = String.raw`"[^"\\\0-\x1f]*(?:\\["\\/bfnrtu][^"\\\0-\x1f]*){0,200}"`;
const SCALAR_FIELD = String.raw`"\w+":(?:${STRING}|\d+|true|false|null)`;

const HEAD = new RegExp(
  String.raw`^\{"parentUuid":(?:null|"([\w-]+)"),((?:${SCALAR_FIELD},){0,30})"(message|attachment|data)":\{`,
);
const IDS = /,"uuid":"([\w-]+)","timestamp":"([\w:.+-]+)"/y;
const RESULT_OPENING = /"role":"user","content":\[\{(?:"tool_use_id":"[^"\\]*",)?"type":"tool_result"/y;
const PLAIN_RESULT = /,"toolUseResult":(?:"|\{"(?:type|stdout|filePath|filenames)")/y;
/** The scanner reads these kinds whole. */
const ATTACHMENT_OPENING = /"type":"(?!(?:prompt_snapshot|model|model_call|instructions)")\w+"/y;
/** Bookkeeping that the scanner has no use for. */
const NOTE = new RegExp(
  String.raw`^\{"type":"(?:last-prompt|mode|permission-mode|pr-link|queue-operation|bridge-session|atis-latch)"(?:,(?!"uuid")${SCALAR_FIELD}){0,30}\}$`,
);
const BLOB = /^\{"type":"api-request-blob","sessionId":"[\w-]+","hash":"([\w:-]+)","message":\{/;
const NOT_ASCII = /[\x80-\xff]/;

const BLOCKS = '"content":[';
const TOOL_RESULT = { content: [{ type: 'tool_result' }] };
const NOTHING = {};
const SOME_NOTE = { type: 'note', sessionId: '' };
/** A row that has one of these where it would be overlooked is declined. */
const NOT_AT_ENDS = ['subtype', 'isDisplayOnly', 'requestId', 'requestRef', 'requestedModel', 'promptCacheRequested'];
const NOT_BY_MESSAGE = [
  'subtype',
  'isDisplayOnly',
  'isSidechain',
  'agentId',
  'effort',
  'timestamp',
  'forkedFrom',
  'gitBranch',
];
/** The fields that follow a second bulky value are never longer. */
const TAIL_BYTES = 900;

const parsePiece = (text: string) => parseFields(NOT_ASCII.test(text) ? Buffer.from(text, 'latin1').toString() : text);

function endOf(pattern: RegExp, line: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(line) ? pattern.lastIndex : -1;
}

const hasAny = (fields: Fields, keys: readonly string[]) => keys.some((key) => key in fields);

type OpenRow = { -readonly [Key in keyof Row]: unknown };

/** One kind of row. The fields at a row's two ends seldom change, so one object serves for as long as they do not. */
class Ends {
  tail = '';
  #head = '';
  #row: OpenRow | null = null;
  readonly #fixed: Row;

  constructor(fixed: Row) {
    this.#fixed = fixed;
  }

  rowFor(head: string, tail: string): OpenRow | null {
    if (head !== this.#head || tail !== this.tail) {
      [this.#head, this.tail] = [head, tail];
      const own = parsePiece(`{${head}"":0${tail}`);
      const isPlain = own && !hasAny(own, NOT_AT_ENDS) && (own.type ?? this.#fixed.type) === this.#fixed.type;
      this.#row = isPlain ? rowOf({ ...own, ...this.#fixed }) : null;
    }
    return this.#row;
  }
}

/** Field by field, so that all rows have one shape. */
function rowOf(row: Row): OpenRow {
  const { type, isSidechain, agentId, sessionId, cwd, version, gitBranch, effort, message, attachment, rendered } = row;
  const { uuid, parentUuid, timestamp, requestId, requestRef, requestedModel, promptCacheRequested, forkedFrom } = row;
  return {
    type,
    isSidechain,
    agentId,
    sessionId,
    cwd,
    version,
    gitBranch,
    effort,
    message,
    attachment,
    rendered,
    uuid,
    parentUuid,
    timestamp,
    requestId,
    requestRef,
    requestedModel,
    promptCacheRequested,
    forkedFrom,
  };
}

/** Where the fields that follow a second bulky value begin. What lies before them is not looked at. */
function tailAfterBulk(line: string, from: number, { tail }: Ends): string {
  if (tail.startsWith(',"userType":') && line.slice(-tail.length) === tail) return tail;
  const near = Math.max(from, line.length - TAIL_BYTES);
  const start = line.indexOf(',"userType":"', near);
  return start >= 0
    ? line.slice(start)
    : line.lastIndexOf(',"sourceToolAssistantUUID":"') > near && line.endsWith('"}')
      ? '}'
      : '';
}

/** It only repeats the usage around it, and takes a third of the time to parse. */
function withoutLoneIteration(text: string): string {
  const start = text.indexOf(',"iterations":[{');
  const end = start < 0 ? -1 : text.indexOf('}]', start);
  const only = end < 0 ? '' : text.slice(start, end);
  const isRepeat = only.includes('"type":"message"') && !only.includes('},{');
  return isRepeat ? text.slice(0, start) + text.slice(end + 2) : text;
}

class RowAbridger {
  readonly #replies = new Ends({ type: 'assistant' });
  readonly #results = new Ends({ type: 'user', message: TOOL_RESULT });
  readonly #attachments = new Ends({ type: 'attachment', attachment: NOTHING });
  readonly #rendered = new Ends({ type: 'attachment', attachment: NOTHING, rendered: NOTHING });
  /** A response's rows repeat its message, but for the blocks. */
  #response = { opening: '', closing: '', fields: null as Row | null };

  readonly abridge = (line: string): Fields | null => {
    const head = HEAD.exec(line);
    if (!head) return NOTE.test(line) ? SOME_NOTE : blobIn(line);
    // A line that a crash cut short runs on into the next row.
    if (line.includes('Uuid":', 12)) return null;
    const [from, fields] = [head[0].length, head[2] as string];
    const row =
      head[3] === 'attachment'
        ? this.#attachment(line, from, fields)
        : head[3] === 'data'
          ? progressIn(line, fields)
          : endOf(RESULT_OPENING, line, from) > 0
            ? this.#result(line, from, fields)
            : this.#reply(line, from, fields);
    if (row) row.parentUuid = head[1] ?? null;
    return row;
  };

  #reply(line: string, from: number, head: string): OpenRow | null {
    const blocks = line.indexOf(BLOCKS, from) + BLOCKS.length;
    const closingAt = blocks < from ? -1 : line.indexOf('],"stop_', blocks);
    const idsAt = closingAt < 0 ? -1 : line.indexOf(',"uuid":"', closingAt);
    const row = idsAt < 0 ? null : rowAt(line, idsAt, head, this.#replies);
    if (!row) return null;
    const [opening, closing] = [line.slice(from, blocks), line.slice(closingAt, idsAt)];
    if (opening !== this.#response.opening || closing !== this.#response.closing) {
      const own = parsePiece(`{"message":{${opening}${withoutLoneIteration(closing)}}`);
      const isPlain = own?.type === 'assistant' && !hasAny(own, NOT_BY_MESSAGE);
      this.#response = { opening, closing, fields: isPlain ? own : null };
    }
    const { fields } = this.#response;
    if (!fields) return null;
    row.message = fields.message;
    row.requestId = fields.requestId;
    row.requestRef = fields.requestRef;
    row.requestedModel = fields.requestedModel;
    row.promptCacheRequested = fields.promptCacheRequested;
    return row;
  }

  #result(line: string, from: number, head: string): OpenRow | null {
    const end = line.indexOf('}]},"uuid":"', from);
    // A second block may be text that the user typed.
    if (end < 0 || line.slice(from, end).includes('},{"')) return null;
    const row = rowAt(line, end + 3, head, this.#results, ',"toolUseResult":', this.#results);
    // The scanner reads a subagent's result for its id. Those of the file and shell tools need no search.
    const bulkAt = IDS.lastIndex;
    return row && endOf(PLAIN_RESULT, line, bulkAt) < 0 && line.includes('"agentId":', bulkAt) ? null : row;
  }

  #attachment(line: string, from: number, head: string): OpenRow | null {
    const mark = '},"type":"attachment"';
    const end = endOf(ATTACHMENT_OPENING, line, from) < 0 ? -1 : line.indexOf(mark, from);
    return end < 0 ? null : rowAt(line, end + mark.length, head, this.#attachments, ',"rendered":', this.#rendered);
  }
}

/** The row whose ids are at this place. If `bulkKey` follows them, it is a row of `bulky`. */
function rowAt(line: string, at: number, head: string, plain: Ends, bulkKey?: string, bulky = plain): OpenRow | null {
  IDS.lastIndex = at;
  const ids = IDS.exec(line);
  if (!ids) return null;
  const next = IDS.lastIndex;
  const isBulky = bulkKey !== undefined && line.startsWith(bulkKey, next);
  const row = isBulky ? bulky.rowFor(head, tailAfterBulk(line, next, bulky)) : plain.rowFor(head, line.slice(next));
  if (!row?.sessionId || !row.version || !row.cwd || row.isSidechain === undefined) return null;
  if (row.isSidechain && !row.agentId) return null;
  row.uuid = ids[1];
  row.timestamp = ids[2];
  return row;
}

function progressIn(line: string, head: string): OpenRow | null {
  const own = parsePiece(`{${head}${line.slice(line.lastIndexOf('},"') + 2)}`);
  return own?.type === 'progress' && own.uuid && own.timestamp && own.toolUseID ? rowOf(own) : null;
}

function blobIn(line: string): Fields | null {
  const hash = line.endsWith('}}') ? BLOB.exec(line)?.[1] : undefined;
  return hash ? { type: 'api-request-blob', sessionId: '', hash } : null;
}

/** A record that it gives holds only until the next line. */
export const createAbridger = (): Abridger => new RowAbridger().abridge;
