import { orElse } from '../../platform/files.ts';
import type { RecordHandler } from '../../sources/source.ts';
import { countOf, type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { abridge } from './abridge.ts';
import { rolloutSource, rolloutsNear, threadIdOf } from './paths.ts';
import { parentOf } from './thread.ts';

/** A copied usage has a new time and may stand under another turn, so only its figures show whose it is. */
const figuresOf = (usage: Fields): string =>
  [usage.input_tokens, usage.cached_input_tokens, usage.output_tokens].map(countOf).join();

/** The figures of each request of a thread whose rollouts are kept with this one. */
function figuresOfThread(threadId: string, near: string): Set<string> {
  const figures = new Set<string>();
  const add = ({ type, payload }: Fields) => {
    const { usage, info } = fieldsOf(payload);
    if (info || type === 'token_usage_record')
      figures.add(figuresOf(fieldsOf(usage ?? fieldsOf(info).last_token_usage)));
  };
  for (const path of rolloutsNear(near).filter((other) => other !== near && threadIdOf(other) === threadId))
    orElse(() => rolloutSource(path).open().read(add, { abridge }), null);
  return figures;
}

export interface LineageState {
  threadId: string;
  isChild: boolean;
  /** The thread whose history the file opens with a copy of, until its own requests begin. */
  origin: string;
}

/** What a rollout has from other threads: records that it builds on in their files, and copies of them in its own. */
export class Lineage {
  readonly state: LineageState;
  /** The other rollout that is being read. */
  base: string | undefined;

  readonly #path: string | undefined;
  readonly #bases = new Set<string>();
  #originFigures: Set<string> | undefined;

  constructor(path: string | undefined, saved?: LineageState) {
    this.#path = path;
    this.state = saved ?? { threadId: '', isChild: false, origin: '' };
  }

  /** The first one is the file's own. It can repeat, and a copied history opens with its thread's. */
  sawMeta(meta: Fields, hasRequests: boolean): void {
    const { state } = this;
    if (!state.threadId) {
      state.threadId = toLabel(textOf(meta.id)) || 'unknown';
      state.isChild = Boolean(meta.forked_from_id || parentOf(meta));
      state.origin = meta.history_base ? '' : textOf(meta.forked_from_id);
    } else if (!this.base && !hasRequests && meta.id !== state.threadId) state.origin ||= textOf(meta.id);
  }

  /** A revert builds on its own thread's earlier file, which is no other session's. */
  get isInForeignBase(): boolean {
    return this.base !== undefined && threadIdOf(this.base) !== this.state.threadId;
  }

  /** Whether another thread made the request that has this usage. */
  isReplayed(usage: Fields): boolean {
    const { state } = this;
    if (this.isInForeignBase) return true;
    if (!state.origin || !this.#path) return false;
    this.#originFigures ??= figuresOfThread(state.origin, this.#path);
    if (!this.#originFigures.has(figuresOf(usage))) state.origin = '';
    return state.origin !== '';
  }

  /** A fork or a revert starts from the first records of another file. Returns that file, if it could be read. */
  readBase({ thread_id, end_ordinal_exclusive, end_byte_offset }: Fields, onRecord: RecordHandler): string | null {
    const isBase = (other: string) =>
      other.replace(/\.zst$/, '').endsWith(`${textOf(thread_id)}.jsonl`) &&
      other !== this.#path &&
      !this.#bases.has(other);
    const [outer, base] = [this.base, this.#path && rolloutsNear(this.#path).find(isBase)];
    if (!base) return null;
    this.#bases.add(base);
    this.base = base;
    // Ordinals still hold in a copy whose lines have changed in length.
    const isBefore = ({ ordinal }: Fields, offset: number) =>
      typeof ordinal === 'number' ? ordinal < countOf(end_ordinal_exclusive) : offset < countOf(end_byte_offset);
    const stream = rolloutSource(base).open();
    const outcome = orElse(
      () => stream.read((record, offset) => isBefore(record, offset) && onRecord(record, offset)),
      null,
    );
    this.base = outer;
    return outcome && base;
  }
}
