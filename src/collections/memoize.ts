/** Works something out once for each object. Overviews never change, and a screen asks the same things each frame. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}

/** Works something out when it is first asked for. */
export function once<Value>(compute: () => Value): () => Value {
  let get = () => {
    const value = compute();
    get = () => value;
    return value;
  };
  return () => get();
}

/** Works something out once for each text. */
export function memoizeByText<Value>(compute: (text: string) => Value): (text: string) => Value {
  const values = new Map<string, Value>();
  return (text) => {
    if (!values.has(text)) values.set(text, compute(text));
    return values.get(text) as Value;
  };
}
