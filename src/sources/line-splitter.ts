import { decode } from '../platform/files.ts';
import { parseFields } from '../text/json-values.ts';
import type { Abridger, RecordHandler } from './source.ts';

export const LINE_LIMIT_BYTES = 64 << 20;
const NEWLINE = 10;
const CLOSING_BRACE = 125;
const SPACE = 32;

/** How far a file has been split. */
export interface SplitState {
  /** Where the next line starts. */
  lineStart: number;
  /** The length of that line, if it was given out before its newline came. */
  takenBytes: number;
  damagedLines: number;
}

/** Turns the bytes of a JSON Lines file, in pieces of any size, into records. */
export class LineSplitter {
  readonly state: SplitState;
  /** An unfinished line was taken for a whole record and then went on, so the records given out are wrong. */
  isMistaken = false;

  #held: Buffer[] = [];
  #heldBytes: number;

  constructor(state: SplitState = { lineStart: 0, takenBytes: 0, damagedLines: 0 }) {
    this.state = state;
    this.#heldBytes = state.takenBytes;
  }

  /** The start of the unfinished last line. */
  get heldStart(): string {
    return decode(this.#held[0]?.subarray(0, 64));
  }

  feed(bytes: Buffer, onRecord: RecordHandler, abridge?: Abridger): void {
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    const start = end && this.#heldBytes ? bytes.indexOf(NEWLINE) + 1 : 0;
    if (start) this.#finishHeldLine(bytes.subarray(0, start), onRecord, abridge);
    this.#split(bytes.subarray(start, end), onRecord, abridge);
    if (end < bytes.length) this.#hold(bytes.subarray(end));
  }

  /** At the end of the file: takes a last line that lacks only its newline. */
  flush(onRecord: RecordHandler): void {
    if (this.#held.findLast((piece) => piece.some(isInk))?.findLast(isInk) !== CLOSING_BRACE) return;
    const record = parseFields(decode(Buffer.concat(this.#held)));
    if (!record) return;
    this.state.takenBytes = this.#heldBytes;
    this.#held = [];
    onRecord(record, this.state.lineStart);
  }

  #hold(bytes: Buffer): void {
    this.#heldBytes += bytes.length;
    if (this.state.takenBytes) this.isMistaken ||= bytes.some(isInk);
    else if (this.#heldBytes > LINE_LIMIT_BYTES) this.#held = [];
    else this.#held.push(Buffer.from(bytes));
  }

  #finishHeldLine(rest: Buffer, onRecord: RecordHandler, abridge?: Abridger): void {
    const { state } = this;
    this.#hold(rest);
    if (this.#held.length) this.#split(Buffer.concat(this.#held), onRecord, abridge);
    else {
      state.lineStart += this.#heldBytes;
      if (!state.takenBytes) state.damagedLines++;
    }
    [this.#held, this.#heldBytes, state.takenBytes] = [[], 0, 0];
  }

  /** `lines` are whole, each with its newline. */
  #split(lines: Buffer, onRecord: RecordHandler, abridge?: Abridger): void {
    const { state } = this;
    // A crash can leave a run of zeros in place of several lines' ends, which only parsing would notice.
    const text = abridge && !lines.includes(0) ? lines.toString('latin1') : '';
    for (let start = 0; start < lines.length; ) {
      const end = text ? text.indexOf('\n', start) : lines.indexOf(NEWLINE, start);
      const record = (text && abridge?.(text.slice(start, end))) || parseLine(lines, start, end);
      if (record) onRecord(record, state.lineStart);
      else if (lines.subarray(start, end).some(isInk)) state.damagedLines++;
      state.lineStart += end + 1 - start;
      start = end + 1;
    }
  }
}

const isInk = (byte: number) => byte > SPACE || byte === 0;

const parseLine = (lines: Buffer, start: number, end: number) => parseFields(decode(lines.subarray(start, end)));
