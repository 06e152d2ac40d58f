/** The client uses this share of a model's window, and compacts at another. */
export const USABLE_SHARE = 0.95;
export const COMPACT_SHARE = 0.9;

const USUAL = { size: 272_000, most: 872_000 };
/** As client 0.177 has them. The first that matches holds. */
const CATALOGUE: [RegExp, { size: number; most: number }][] = [
  [/^gpt-(6\.2-sol|6\.1-sol|6\.1-terra)/, { ...USUAL, size: 500_000 }],
  [/^gpt-daybreak-red/, { size: 372_000, most: 372_000 }],
  [/^gpt-5\.5/, { ...USUAL, most: USUAL.size }],
  [/^gpt-(6|5\.6|daybreak)|^codex-auto-review/, USUAL],
];

const entryOf = (model: string | null) => CATALOGUE.find(([pattern]) => pattern.test(model ?? ''))?.[1];

export const isInCatalogue = (model: string | null): boolean => entryOf(model) !== undefined;

/** `chosen` is `model_context_window`, which cannot go past the model's maximum. */
export function usableWindow(model: string | null, chosen = 0): number {
  const { size, most } = entryOf(model) ?? { ...USUAL, most: Infinity };
  return Math.round(Math.min(chosen || size, most) * USABLE_SHARE);
}
