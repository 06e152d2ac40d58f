import type { Abridger } from '../../sources/source.ts';
import { type Fields, parseFields } from '../../text/json-values.ts';
import type { Row } from './row.ts';

// Nine tenths of a transcript's bytes lie in the bulky value of a row: a reply's blocks, a tool's result, an attachment.
// These patterns match the fields before and after that value, in the order in which clients write them. A quote inside
// a JSON string is escaped, so a search for `"key":` never lands in text.

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const FLAT = String.raw`(?:${STRING}|[\w.+-]+|\[(?:${STRING},?)*\]|\{(?:"\w+":(?:${STRING}|[\w.+-]+),?)*\})`;
const WORD = String.raw`"([ !#-[\]-~]*)"`;
const READ =
  'type|subtype|uuid|parentUuid|isSidechain|isDisplayOnly|agentId|sessionId|cwd|version|timestamp|message|attachment|data|' +
  'toolUseResult|rendered|requestId|requestRef|requestedModel|effort|promptCacheRequested';
/** Any fields that the scanner does not read. */
const OTHERS = String.raw`(?:,"(?!(?:${READ})")\w+":${FLAT})*`;

/** Any of these fields, in this order, with others between them. Each value is captured. */
const fields = (...names: string[]) =>
  OTHERS + names.map((name) => `(?:,"${name}":${name === 'cwd' ? `(${STRING})` : WORD}${OTHERS})?`).join('');

const HEAD = new RegExp(
  String.raw`^\{"parentUuid":(?:null|${WORD}),"isSidechain":(true|false)` +
    `${fields('cwd', 'sessionId', 'version', 'agentId', 'type')},"(message|attachment|data)":\\{`,
);
const IDS = new RegExp(
  fields('requestId', 'requestRef', 'requestedModel', 'promptCacheRequested', 'type', 'uuid', 'timestamp', 'effort'),
  'y',
);
const TAIL = new RegExp(`${fields('cwd', 'sessionId', 'version')}\\}$`, 'y');
const PROGRESS_TAIL = new RegExp(`${fields('timestamp', 'uuid', 'timestamp')}`, 'y');
const REPLY_OPENING = /(?:"\w+":"[ !#-[\]-~]*",)*"content":\[/y;
const RESULT_OPENING = /"role":"user","content":\[\{(?:"tool_use_id":"[^"\\]*",)?"type":"tool_result"/y;
/** The scanner reads these kinds whole. */
const ATTACHMENT_OPENING = /"type":"(?!(?:prompt_snapshot|model|instructions)")\w+"/y;
const BLOB = /^\{"type":"api-request-blob","sessionId":"[\w-]+","hash":"([\w:-]+)","message":\{/;
const NOT_ASCII = /[\x80-\xff]/;

const TOOL_RESULT = { content: [{ type: 'tool_result' }] };
const NOTHING = {};
/** The fields that follow a bulky value are never longer. */
const TAIL_BYTES = 900;

function matchAt(pattern: RegExp, line: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(line);
}

function endOf(pattern: RegExp, line: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(line) ? pattern.lastIndex : -1;
}

/** Where the fields that follow a second bulky value begin. */
function startOfTail(line: string, from: number): number {
  const near = Math.max(from, line.length - TAIL_BYTES);
  const start = line.indexOf(',"userType":"', near);
  return start < 0 ? line.indexOf(',"sourceToolAssistantUUID":"', near) : start;
}

/** The rows of one transcript repeat their folder, and the rows of one response its usage, so the last of each is kept. */
export function createAbridger(): Abridger {
  let [rawFolder, folder] = ['', ''];
  let [rawOpening, rawClosing] = ['', ''];
  let reply: Fields | null = null;

  function folderOf(raw: string | undefined): string | undefined {
    if (raw === undefined) return undefined;
    if (raw !== rawFolder) {
      rawFolder = raw;
      folder = String(parseFields(`{"cwd":${Buffer.from(raw, 'latin1')}}`)?.cwd ?? '');
    }
    return folder;
  }

  /** Reads the message without its blocks into `reply`, and returns where it ends. */
  function readReply(line: string, from: number): number {
    const blocks = endOf(REPLY_OPENING, line, from);
    const closing = blocks < 0 ? -1 : line.indexOf('],"stop_', blocks);
    if (closing < 0) return -1;
    const beforeId = line.indexOf(',"requestId":"', closing);
    const end = line.lastIndexOf('},', beforeId < 0 ? line.indexOf(',"type":"assistant"', closing) : beforeId) + 1;
    const [start, rest] = [line.slice(from, blocks), line.slice(closing, end)];
    if (start !== rawOpening || rest !== rawClosing) {
      [rawOpening, rawClosing] = [start, rest];
      reply = NOT_ASCII.test(rest) ? null : parseFields(`{${start}${rest}`);
    }
    return reply ? end : -1;
  }

  function endOfResult(line: string, from: number): number {
    const end = endOf(RESULT_OPENING, line, from) < 0 ? -1 : line.indexOf('}]},"uuid":"', from);
    // A second block may be text that the user typed.
    return end < 0 || line.slice(from, end).includes('},{"') ? -1 : end + 3;
  }

  function endOfAttachment(line: string, from: number): number {
    return endOf(ATTACHMENT_OPENING, line, from) < 0 ? -1 : line.indexOf('},"type":"attachment","uuid":"', from) + 1;
  }

  function progressRow(line: string, head: RegExpExecArray): Row | null {
    const start = line.lastIndexOf('},"', line.length - 2) + 1;
    const uuid = start ? matchAt(PROGRESS_TAIL, line, start)?.[2] : undefined;
    if (uuid === undefined || endOf(TAIL, line, PROGRESS_TAIL.lastIndex) < 0) return null;
    return { type: 'progress', uuid, parentUuid: head[1] ?? null, isSidechain: head[2] === 'true' };
  }

  return (line) => {
    const head = HEAD.exec(line);
    if (!head) {
      const hash = line.endsWith('}}') ? BLOB.exec(line)?.[1] : undefined;
      return hash ? { type: 'api-request-blob', hash } : null;
    }
    // A line that a crash cut short runs on into the next row.
    if (line.includes('Uuid":', 12)) return null;
    const [opening, parentUuid = null, sidechain, cwd, sessionId, version, agentId, headType, bulk] = head;
    if (bulk === 'data') return headType === 'progress' ? progressRow(line, head) : null;
    const kind = bulk === 'attachment' ? bulk : (headType ?? 'assistant');
    const endOfBulk = kind === 'assistant' ? readReply : kind === 'user' ? endOfResult : endOfAttachment;
    const end = endOfBulk(line, opening.length);
    const ids = end > 0 ? matchAt(IDS, line, end) : null;
    if (!ids || ids[6] === undefined || (ids[5] ?? headType) !== kind) return null;
    const next = IDS.lastIndex;
    const isRendered = kind === 'attachment' && line.startsWith(',"rendered":', next);
    const hasMoreBulk = isRendered || (kind === 'user' && line.startsWith(',"toolUseResult":', next));
    const tailStart = hasMoreBulk ? startOfTail(line, next) : next;
    const tail = tailStart < 0 ? null : matchAt(TAIL, line, tailStart);
    if (!tail) return null;
    const row: Row = {
      type: kind,
      uuid: ids[6],
      parentUuid,
      isSidechain: sidechain === 'true',
      agentId,
      sessionId: tail[2] ?? sessionId,
      cwd: folderOf(tail[1] ?? cwd),
      version: tail[3] ?? version,
      timestamp: ids[7],
      message: kind === 'assistant' ? reply : kind === 'user' ? TOOL_RESULT : undefined,
      requestId: ids[1],
      requestRef: ids[2],
      promptCacheRequested: ids[4],
      requestedModel: ids[3],
      effort: ids[8],
      attachment: kind === 'attachment' ? NOTHING : undefined,
      rendered: isRendered ? NOTHING : undefined,
    };
    // Where the tail was found by a search, what lies before it was not looked at.
    return hasMoreBulk && (row.sessionId === undefined || row.version === undefined || (row.isSidechain && !agentId))
      ? null
      : row;
  };
}
