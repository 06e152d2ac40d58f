import { keepLatest, newRecall, type Recall, recall } from '../../session/recall.ts';
import { digestOf } from '../../text/digest.ts';
import { textOf } from '../../text/json-values.ts';

/** Where a row stands in the conversation. */
export interface Place {
  /** The last mark up to and including the row. */
  readonly mark: number | null;
  /** The latest request on its chain of parents, counted from 1. */
  readonly request: number;
  /** Changes with each request, prompt and compaction on its chain. */
  readonly stage: number;
  readonly position: number;
}

export interface TreeState extends Omit<{ -readonly [Key in keyof Place]: Place[Key] }, 'position'> {
  places: Recall<Place>;
  stages: number;
  compactedAt: number;
}

/** A new row hangs from an older one than these only after a rewind. */
const ROWS_KEPT = 128;

/**
 * Rows form a tree, but nearly every fork in it is a parallel tool call or a hook, and all of those are sent.
 * So rows count in file order, and only a message that hangs from an earlier stage is a rewind.
 */
export class RowTree {
  readonly current: TreeState;

  constructor(saved?: TreeState) {
    this.current = saved ?? { mark: null, request: 0, stage: 0, places: newRecall(), stages: 0, compactedAt: 0 };
  }

  save(): TreeState {
    return { ...this.current, places: keepLatest(this.current.places, ROWS_KEPT) };
  }

  keyOf(uuid: unknown): number {
    return digestOf(textOf(uuid));
  }

  get(key: number): Place | undefined {
    return recall(this.current.places, key);
  }

  beginStage(request = this.current.request): void {
    this.current.request = request;
    this.current.stage = ++this.current.stages;
  }

  returnTo({ mark, request, stage }: Place): void {
    Object.assign(this.current, { mark, request, stage });
  }

  /** Moves a row past a compaction that kept it, so that what hangs from it is not taken for a rewind. */
  carryOver(key: number): void {
    const place = this.get(key);
    if (place && place.position < this.current.compactedAt) this.record(key, place.position);
  }

  /** A row that merely hangs from an abandoned branch stays on it, so that a prompt below it is seen as a rewind. */
  record(key: number, position: number, sideBranch?: Place): void {
    const { mark, request, stage } = sideBranch ?? this.current;
    this.current.places.recent.set(key, { mark, request, stage, position });
  }
}
