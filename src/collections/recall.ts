/** A resumed scan has met a record that refers to something it no longer holds, so it must start again. */
export class OutOfReach extends Error {}

/** What is kept of a `Recall`: every key, the oldest first, and the values of the latest. */
export interface SavedRecall<Value> {
  keys: Float64Array;
  latest: Value[];
}

/** Searching the forgotten keys is quicker than indexing them, unless they are searched more often than this. */
const PLAIN_SEARCHES = 200;

/**
 * Values by a 53-bit digest. It is a hash table of its own because a Map would box each key, which took a sixth of a
 * scan's time.
 */
export class Recall<Value> {
  readonly #keys: number[] = [];
  readonly #values: Value[] = [];
  /** Open addressing: each slot has the index of its key, plus one. */
  #slots = new Int32Array(256);
  readonly #forgotten: Float64Array;
  #forgottenSet: Set<number> | undefined;
  #searches = 0;

  constructor({ keys, latest }: SavedRecall<Value> = { keys: new Float64Array(), latest: [] }) {
    this.#forgotten = keys.subarray(0, keys.length - latest.length);
    for (const [index, value] of latest.entries()) this.set(keys[this.#forgotten.length + index] as number, value);
  }

  /** Undefined only for a key that was never there. */
  get(key: number): Value | undefined {
    const index = this.#slots[this.#slotOf(key)] as number;
    if (index) return this.#values[index - 1];
    if (this.#forgotten.length && this.#isForgotten(key)) throw new OutOfReach();
    return undefined;
  }

  set(key: number, value: Value): void {
    const slot = this.#slotOf(key);
    const index = this.#slots[slot] as number;
    if (index) this.#values[index - 1] = value;
    else {
      this.#values.push(value);
      this.#slots[slot] = this.#keys.push(key);
      if (this.#keys.length * 2 > this.#slots.length) this.#grow();
    }
  }

  save(count: number): SavedRecall<Value> {
    const keys = new Float64Array(this.#forgotten.length + this.#keys.length);
    keys.set(this.#forgotten);
    keys.set(this.#keys, this.#forgotten.length);
    return { keys, latest: this.#values.slice(-count) };
  }

  /** The slot that has the key, or the free one where it belongs. */
  #slotOf(key: number): number {
    const mask = this.#slots.length - 1;
    let slot = (key | 0) & mask;
    for (let index = this.#slots[slot]; index && this.#keys[index - 1] !== key; index = this.#slots[slot])
      slot = (slot + 1) & mask;
    return slot;
  }

  #grow(): void {
    this.#slots = new Int32Array(this.#slots.length * 4);
    for (let index = 0; index < this.#keys.length; index++)
      this.#slots[this.#slotOf(this.#keys[index] as number)] = index + 1;
  }

  #isForgotten(key: number): boolean {
    if (++this.#searches < PLAIN_SEARCHES) return this.#forgotten.includes(key);
    this.#forgottenSet ??= new Set(this.#forgotten);
    return this.#forgottenSet.has(key);
  }
}
