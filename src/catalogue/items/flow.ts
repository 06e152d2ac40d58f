import { addTo } from '../../collections/sums.ts';
import { CATEGORIES } from '../../session/categories.ts';
import { isEntry } from '../../session/ledger/conversation.ts';
import { addTotals, type Entry } from '../../session/ledger/entries.ts';
import { type WindowState, windowEntries } from '../../session/ledger/window-state.ts';
import { Grouping } from './groups.ts';

/** A change is three numbers: the row of its call, its group and its tokens. */
export const CHANGE_LENGTH = 3;

/** A resizing is booked to its categories alone, until this share of the window has been resized and all is counted again. */
const RECOUNT_SHARE = 0.1;

/**
 * How each prompt differs from the one before it in the file, by group. The changes up to any request add up to its
 * size, so its cost can be shared out later, at any prices and over any period.
 */
export class Flow {
  readonly changes: number[] = [];
  readonly grouping = new Grouping();
  #sizes = new Map<number, number>();
  #last: WindowState | undefined;
  #resizedTokens = 0;

  add(row: number, window: WindowState): void {
    if (!this.#addSteps(row, window)) this.#recount(row, window);
    this.#last = window;
  }

  #book(row: number, group: number, tokens: number): void {
    if (!tokens) return;
    this.changes.push(row, group, tokens);
    addTo(this.#sizes, group, tokens);
  }

  /** False unless it is the last window with steps added. */
  #addSteps(row: number, window: WindowState): boolean {
    const last = this.#last;
    if (!last || this.#resizedTokens > window.tokens * RECOUNT_SHARE) return false;
    const added: Entry[] = [];
    let [at, isResized] = [window.conversation, false];
    for (; at && at !== last.conversation; at = at.earlier) {
      if (isEntry(at.step)) added.push(at.step);
      else isResized = true;
    }
    if (at !== last.conversation || (!isResized && window.preamble !== last.preamble)) return false;
    if (isResized) {
      const expected = addTotals(last.totals, added);
      for (const category of CATEGORIES) {
        const change = window.totals[category] - expected[category];
        if (change) this.#book(row, this.grouping.restOf(category), change);
        // Thinking has no groups below it.
        if (category !== 'thinking') this.#resizedTokens += Math.abs(change);
      }
    }
    for (const entry of added.reverse()) this.grouping.share(entry, (group, tokens) => this.#book(row, group, tokens));
    return true;
  }

  #recount(row: number, window: WindowState): void {
    const sizes = new Map<number, number>();
    for (const entry of windowEntries(window))
      this.grouping.share(entry, (group, tokens) => sizes.set(group, (sizes.get(group) ?? 0) + tokens));
    for (const [group, tokens] of this.#sizes) if (!sizes.has(group)) this.#book(row, group, -tokens);
    for (const [group, tokens] of sizes) this.#book(row, group, tokens - (this.#sizes.get(group) ?? 0));
    [this.#sizes, this.#resizedTokens] = [sizes, 0];
  }
}
