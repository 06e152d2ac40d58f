import type { Action, ContentEvent, Item, PreambleLayer, RecordPlace } from '../../session/events.ts';
import { digestOf } from '../../text/digest.ts';
import type { Fields } from '../../text/json-values.ts';
import { type Content, estimate } from '../../tokens/estimate.ts';

/** A piece of a record that the model is sent, before it has a size. */
export interface Part
  extends Content,
    Pick<
      Item,
      | 'category'
      | 'label'
      | 'isOpaque'
      | 'opensTurn'
      | 'action'
      | 'hasFailed'
      | 'owners'
      | 'listsAll'
      | 'uses'
      | 'disturbance'
    > {
  id?: string;
  /** The part of its text that two runs with the same outcome share, if not all of it. */
  sameIf?: readonly string[];
}

export interface NamedPart extends Part {
  id: string;
  /** Its own record, where that is an earlier one than the record in hand. */
  place?: RecordPlace;
}

/** What one piece of content adds to the conversation, and the layers of the preamble that it replaces. */
export interface Parts extends Partial<Record<PreambleLayer, NamedPart[]>> {
  conversation: NamedPart[];
}

/** Takes one harness's records apart. What it remembers from one to the next bears on labels, never on sizes. */
export interface Itemiser {
  partsOf(record: Fields, content: ContentEvent, cwd: string): Parts;
  /** The opening of a message that a request's record refers to. */
  quote?(record: Fields): string;
}

/** Gives an id to each part that has none of its own. */
export function numbered(parts: readonly Part[], recordId: string): NamedPart[] {
  let count = 0;
  return parts.map((part) => Object.assign(part, { id: part.id ?? `${recordId}:${count++}` }));
}

/** Sizes a part and lets go of its text. */
export function toItem(part: NamedPart, content: ContentEvent): Item {
  const { id, category, label, isOpaque, action, hasFailed, owners, listsAll, uses, disturbance } = part;
  const { position, sourceKey } = part.place ?? content;
  const digest = category === 'toolResults' && !part.unseen ? digestOf(part.sameIf ?? part.texts) : undefined;
  return {
    id,
    category,
    label,
    estimate: estimate(part),
    position,
    sourceKey,
    isOpaque,
    // What a compaction or a patch brings was said before, so it starts no turn.
    opensTurn: part.opensTurn && content.opensTurn,
    action,
    hasFailed,
    owners,
    listsAll,
    uses,
    disturbance,
    digest,
    since: 0,
  };
}

export const toolTitle = (name: string): string => name.replace(/^mcp__(.+?)__/, '$1: ');
export const labelOf = ({ tool, target }: Pick<Action, 'tool' | 'target'>): string => `${tool} ${target}`.trim();
