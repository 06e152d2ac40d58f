import { CATEGORIES, type Category, type Totals } from '../categories.ts';
import type { Entry } from './entries.ts';

/** A change to the sizes of all the entries before it. */
export type Resizing = { takeFrom: Category; tokens: number } | { scaleTo: Readonly<Totals> };

/**
 * The conversation as a list of steps, newest first, that shares its older part with earlier states. A resizing is one
 * step however many entries it touches, so keeping every request's state costs memory only for what the request added.
 */
export type Conversation = { readonly step: Entry | Resizing; readonly earlier: Conversation } | null;

export const isEntry = (step: Entry | Resizing): step is Entry => 'item' in step;

export function push(conversation: Conversation, steps: readonly (Entry | Resizing)[]): Conversation {
  let latest = conversation;
  for (const step of steps) latest = { step, earlier: latest };
  return latest;
}

/** Beyond this, the scale is folded into the weights before it can leave the range of a float. */
const EXTREME_SCALE = 1e100;

/** One category's entries, oldest first, while resizings are played over them. A size is its weight times the scale. */
class Sizes {
  readonly #weights: number[] = [];
  #oldest = 0;
  #scale = 1;
  #total = 0;

  add(tokens: number): void {
    this.#weights.push(tokens / this.#scale);
    this.#total += tokens;
  }

  takeOldest(tokens: number): void {
    const weights = this.#weights;
    this.#total -= tokens;
    for (let left = this.#total ? tokens / this.#scale : Infinity; this.#oldest < weights.length; this.#oldest++) {
      const weight = weights[this.#oldest] as number;
      weights[this.#oldest] = Math.max(0, weight - left);
      left -= weight;
      if (left < 0) return;
    }
  }

  scaleTo(total: number): void {
    if (!total) this.takeOldest(this.#total);
    else this.#scale *= total / this.#total;
    this.#total = total;
    if (this.#scale < EXTREME_SCALE && this.#scale > 1 / EXTREME_SCALE) return;
    for (let at = this.#oldest; at < this.#weights.length; at++) (this.#weights[at] as number) *= this.#scale;
    this.#scale = 1;
  }

  /** Whole numbers that add up to the total, newest first. */
  rounded(): number[] {
    let [sum, given] = [0, 0];
    const sizes = this.#weights.map((weight) => {
      sum += weight * this.#scale;
      const tokens = Math.round(sum) - given;
      given += tokens;
      return tokens;
    });
    return sizes.reverse();
  }
}

function resized(steps: readonly (Entry | Resizing)[]): Entry[] {
  const sizes = Object.fromEntries(CATEGORIES.map((category) => [category, new Sizes()])) as Record<Category, Sizes>;
  for (const step of steps) {
    if (isEntry(step)) sizes[step.item.category].add(step.tokens);
    else if ('takeFrom' in step) sizes[step.takeFrom].takeOldest(step.tokens);
    else for (const category of CATEGORIES) sizes[category].scaleTo(step.scaleTo[category]);
  }
  const rounded = new Map(CATEGORIES.map((category) => [category, sizes[category].rounded()]));
  const lastResizing = steps.findLastIndex((step) => !isEntry(step));
  return steps.flatMap((step, index) => {
    if (!isEntry(step)) return [];
    const tokens = rounded.get(step.item.category)?.pop() ?? 0;
    if (!tokens && index < lastResizing) return [];
    return tokens === step.tokens ? step : { item: step.item, tokens, isExact: false };
  });
}

/** In prompt order, without those that have shrunk to nothing. */
export function entriesOf(conversation: Conversation): Entry[] {
  const steps = [];
  for (let at = conversation; at; at = at.earlier) steps.push(at.step);
  steps.reverse();
  return steps.every(isEntry) ? steps : resized(steps);
}
