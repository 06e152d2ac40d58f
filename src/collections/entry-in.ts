/** The value under a key, which is made and kept if there is none. */
export function entryIn<Key, Value>(values: Map<Key, Value>, key: Key, make: () => Value): Value {
  return values.get(key) ?? (values.set(key, make()).get(key) as Value);
}
