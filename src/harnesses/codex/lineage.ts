import { orElse } from '../../platform/files.ts';
import type { RecordHandler } from '../../sources/source.ts';
import { countOf, type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { abridge } from './abridge.ts';
import { rolloutSource, rolloutsNamed, threadIdOf } from './paths.ts';
import { parentOf } from './thread.ts';

/** A copied usage has a new time and may stand under another turn, so only its figures show whose it is. */
const figuresOf = (usage: Fields): string =>
  [usage.input_tokens, usage.cached_input_tokens, usage.output_tokens].map(countOf).join();

export interface LineageState {
  threadId: string;
  /** The thread that started it, until its first usage. */
  parent: string;
  /** The thread whose history the file opens with a copy of, until its own requests begin. */
  origin: string;
}

/** What a rollout has from other threads: records that it builds on in their files, and copies of them in its own. */
export class Lineage {
  readonly state: LineageState;
  /** The other rollout that is being read. */
  base: string | undefined;

  readonly #path: string | undefined;
  readonly #read = new Set<string>();
  readonly #onBasis: (key: string | null) => void;
  #originFigures: Set<string> | undefined;

  constructor(path: string | undefined, onBasis: (key: string | null) => void, saved?: LineageState) {
    [this.#path, this.#onBasis] = [path, onBasis];
    this.state = saved ?? { threadId: '', parent: '', origin: '' };
  }

  /** The first one is the file's own. It can repeat, and a copied history opens with its thread's. */
  sawMeta(meta: Fields, hasRequests: boolean): void {
    const { state } = this;
    if (!state.threadId) {
      state.threadId = toLabel(textOf(meta.id)) || 'unknown';
      state.parent = meta.history_base ? '' : (parentOf(meta) ?? '');
      state.origin = meta.history_base ? '' : textOf(meta.forked_from_id);
    } else if (!this.base && !hasRequests && meta.id !== state.threadId) state.origin ||= textOf(meta.id);
  }

  /** A revert builds on its own thread's earlier file, which is no other session's. */
  get isInForeignBase(): boolean {
    return this.base !== undefined && threadIdOf(this.base) !== this.state.threadId;
  }

  /** Whether another thread made the request that has this usage. A child can open with bare copies of its parent's. */
  isReplayed(usage: Fields, isBare: boolean): boolean {
    const { state } = this;
    if (this.isInForeignBase) return true;
    if (isBare) state.origin ||= state.parent;
    state.parent = '';
    if (!state.origin) return false;
    this.#originFigures ??= this.#addFiguresOf(state.origin, new Set());
    if (!this.#originFigures.has(figuresOf(usage))) state.origin = '';
    return state.origin !== '';
  }

  /** The figures of each request in a thread's rollouts, and in those that they build on. */
  #addFiguresOf(threadId: string, figures: Set<string>): Set<string> {
    const add = ({ type, payload }: Fields) => {
      const { usage, info, history_base } = fieldsOf(payload);
      if (history_base) this.#addFiguresOf(textOf(fieldsOf(history_base).thread_id), figures);
      else if (info || type === 'token_usage_record')
        figures.add(figuresOf(fieldsOf(usage ?? fieldsOf(info).last_token_usage)));
    };
    const paths = this.#path ? rolloutsNamed(threadId, this.#path) : [];
    if (!paths.length) this.#onBasis(null);
    for (const path of paths.filter((own) => !this.#read.has(own))) {
      this.#read.add(path);
      this.#onBasis(orElse(() => rolloutSource(path).open().read(add, { abridge }), null) && path);
    }
    return figures;
  }

  /** A fork or a revert starts from the first records of another file. Returns that file, if it could be read. */
  readBase({ thread_id, end_ordinal_exclusive, end_byte_offset }: Fields, onRecord: RecordHandler): string | null {
    const id = textOf(thread_id);
    const isBase = (other: string) => other.includes(`${id}.jsonl`) && !this.#read.has(other);
    const [outer, base] = [this.base, this.#path && rolloutsNamed(id, this.#path).find(isBase)];
    this.#onBasis(base || null);
    if (!base) return null;
    this.#read.add(base);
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
    if (!outcome) this.#onBasis(null);
    return outcome && base;
  }
}
