export function addTo<Key>(sums: Map<Key, number>, key: Key, amount: number): void {
  if (amount) sums.set(key, (sums.get(key) ?? 0) + amount);
}

export const largestFirst = <Key>(sums: ReadonlyMap<Key, number>): [Key, number][] =>
  [...sums].sort(([, a], [, b]) => b - a);
