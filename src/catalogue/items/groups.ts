import { memoizeByText } from '../../collections/memoize.ts';
import { commandName } from '../../harnesses/shared/command-label.ts';
import type { Category } from '../../session/categories.ts';
import type { Item } from '../../session/events.ts';
import type { Entry } from '../../session/ledger/entries.ts';

/** What tokens are counted under across sessions. It has paths and programs' names, and no prompt, argument or output. */
export type Group = [category: Category, tool: string, subject: string, isExcess: boolean];

/** A result of this size floods the window, and what it has beyond `TRIMMED_TOKENS` is its excess. */
export const FLOOD_TOKENS = 4000;
export const TRIMMED_TOKENS = 2000;

/** As `kind:name`. A skill's line in the listing is `skill`, and what its use loads is `body`. */
function subjectOf({ action, category, label }: Item, nameOf: (label: string) => string): string {
  if (action?.kind === 'command') return nameOf(action.target) && `command:${nameOf(action.target)}`;
  if (action) return action.target && ['read', 'edit', 'write'].includes(action.kind) ? `file:${action.target}` : '';
  if (category === 'hooks') return `hook:${label.replace(/^Hook /, '')}`;
  const skill = category === 'skills' && /^Skill (?!listing$)([\w:.-]+)$/.exec(label)?.[1];
  return skill ? `body:${skill}` : '';
}

/** Numbers the groups of one transcript, and shares each item among them. */
export class Grouping {
  readonly groups: Group[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #commandName = memoizeByText(commandName);

  /** What belongs to a category and to nothing more particular. */
  restOf(category: Category): number {
    return this.#numberOf(category, '', '', false);
  }

  share({ item, tokens }: Entry, add: (group: number, tokens: number) => void): void {
    const { category, action, owners } = item;
    if (owners && category !== 'hooks' && !action) {
      let left = tokens;
      for (const { key, share } of owners) {
        add(this.#numberOf(category, '', key.replace(/^memory:/, 'file:'), false), tokens * share);
        left -= tokens * share;
      }
      add(this.restOf(category), left);
      return;
    }
    const [tool, subject] = [action?.tool ?? '', subjectOf(item, this.#commandName)];
    const excess = subject && category === 'toolResults' && tokens >= FLOOD_TOKENS ? tokens - TRIMMED_TOKENS : 0;
    add(this.#numberOf(category, tool, subject, false), tokens - excess);
    if (excess) add(this.#numberOf(category, tool, subject, true), excess);
  }

  #numberOf(...group: Group): number {
    const key = group[1] || group[2] ? group.join('\n') : group[0];
    const number = this.#numbers.get(key) ?? this.groups.push(group) - 1;
    this.#numbers.set(key, number);
    return number;
  }
}
