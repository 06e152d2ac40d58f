/** A resumed scan has met a record that refers to something it no longer holds, so it must start again. */
export class OutOfReach extends Error {}

/** Values by the digest of an id. A saved one holds only the latest, and the digests of the rest. */
export interface Recall<Value> {
  recent: Map<number, Value>;
  forgotten: Float64Array;
}

export const newRecall = <Value>(): Recall<Value> => ({ recent: new Map(), forgotten: new Float64Array() });

/** Searching the list is quicker than indexing it, unless it is searched more often than this. */
const PLAIN_SEARCHES = 200;
const searches = new WeakMap<Float64Array, number | Set<number>>();

function isForgotten(forgotten: Float64Array, key: number): boolean {
  const earlier = searches.get(forgotten) ?? 0;
  if (typeof earlier !== 'number') return earlier.has(key);
  searches.set(forgotten, earlier < PLAIN_SEARCHES ? earlier + 1 : new Set(forgotten));
  return forgotten.includes(key);
}

/** Undefined only for a key that was never there. */
export function recall<Value>({ recent, forgotten }: Recall<Value>, key: number): Value | undefined {
  const value = recent.get(key);
  if (value === undefined && forgotten.length && isForgotten(forgotten, key)) throw new OutOfReach();
  return value;
}

export function keepLatest<Value>({ recent, forgotten }: Recall<Value>, count: number): Recall<Value> {
  let leaving = Math.max(0, recent.size - count);
  const kept: Recall<Value> = { recent: new Map(), forgotten: new Float64Array(forgotten.length + leaving) };
  kept.forgotten.set(forgotten, leaving);
  recent.forEach((value, key) => {
    if (leaving) kept.forgotten[--leaving] = key;
    else kept.recent.set(key, value);
  });
  return kept;
}
