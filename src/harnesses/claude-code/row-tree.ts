import { Recall, type SavedRecall } from '../../collections/recall.ts';
import { digestOf } from '../../text/digest.ts';
import { textOf } from '../../text/json-values.ts';
import type { Row } from './row.ts';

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

interface Current {
  mark: number | null;
  request: number;
  stage: number;
  stages: number;
  compactedAt: number;
}

export interface TreeState {
  current: Current;
  places: SavedRecall<Place>;
}

/** A new row hangs from an older one than these only after a rewind. */
const ROWS_KEPT = 64;

/**
 * Rows form a tree, but nearly every fork in it is a parallel tool call or a hook, and all of those are sent.
 * So rows count in file order, and only a message that hangs from an earlier stage is a rewind.
 */
export class RowTree {
  readonly current: Current;
  readonly #places: Recall<Place>;
  #lastUuid: unknown = Symbol();
  #lastPlace: Place | undefined;

  constructor(saved?: TreeState) {
    this.current = saved?.current ?? { mark: null, request: 0, stage: 0, stages: 0, compactedAt: 0 };
    this.#places = new Recall(saved?.places);
  }

  save(): TreeState {
    return { current: this.current, places: this.#places.save(ROWS_KEPT) };
  }

  keyOf(uuid: unknown): number {
    return digestOf(textOf(uuid));
  }

  /** Most rows hang from the one before, which needs no look-up. */
  parentOf({ parentUuid }: Row): Place | undefined {
    return parentUuid === this.#lastUuid ? this.#lastPlace : this.get(this.keyOf(parentUuid));
  }

  get(key: number): Place | undefined {
    return this.#places.get(key);
  }

  beginStage(request = this.current.request): void {
    this.current.request = request;
    this.current.stage = ++this.current.stages;
  }

  returnTo({ mark, request, stage }: Place): void {
    Object.assign(this.current, { mark, request, stage });
  }

  /** Moves a row past a compaction that kept it, so that what hangs from it is not taken for a rewind. */
  carryOver(uuid: unknown): void {
    const key = this.keyOf(uuid);
    const place = this.get(key);
    if (place && place.position < this.current.compactedAt) this.record(uuid, key, place.position);
  }

  /** A row that merely hangs from an abandoned branch stays on it, so that a prompt below it is seen as a rewind. */
  record(uuid: unknown, key: number, position: number, sideBranch?: Place): void {
    const { mark, request, stage } = sideBranch ?? this.current;
    this.#lastUuid = uuid;
    this.#lastPlace = { mark, request, stage, position };
    this.#places.set(key, this.#lastPlace);
  }
}
