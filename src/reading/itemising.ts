import type { Harness } from '../harnesses/harness.ts';
import { type Itemiser, toItem } from '../harnesses/shared/parts.ts';
import type { ContentEvent, Emit, PrefixChange, RecordPlace, ScanEvent, SessionEvent } from '../session/events.ts';
import type { Source } from '../sources/source.ts';
import type { Fields } from '../text/json-values.ts';

export const recordAt = (harness: Harness, source: Source, { position, sourceKey }: RecordPlace): Fields | null =>
  (sourceKey === undefined ? source : harness.sourceOf(sourceKey)).recordAt(position);

/** What the fold has and the scan has not: it passes a scanner's events on, with the items of each piece of content. */
export class Itemising {
  /** A record was no longer there when it was read back. */
  isIncomplete = false;

  readonly #harness: Harness;
  readonly #source: Source;
  readonly #emit: Emit<SessionEvent>;
  /** By subagent; the session's own is under undefined. */
  readonly #windows = new Map<string | undefined, { itemiser: Itemiser; cwd: string }>();
  #lastRead: { place: RecordPlace; record: Fields | null } | undefined;

  constructor(harness: Harness, source: Source, emit: Emit<SessionEvent>) {
    [this.#harness, this.#source, this.#emit] = [harness, source, emit];
  }

  readonly apply = (event: ScanEvent, subagentId?: string): void => {
    const own = this.#windows.get(subagentId) ?? { itemiser: this.#harness.createItemiser(), cwd: '' };
    this.#windows.set(subagentId, own);
    if (event.type === 'identity') own.cwd = event.movedTo ?? event.cwd ?? own.cwd;
    else if (event.type === 'content') this.#itemise(event, own.itemiser, own.cwd, subagentId);
    else if (event.type === 'request' && event.request.change) this.#quote(event.request.change, own.itemiser);
    this.#emit(event, subagentId);
  };

  #itemise(content: ContentEvent, itemiser: Itemiser, cwd: string, subagentId?: string): void {
    const record = content.record ?? this.#readBack(content);
    if (!record) return;
    const parts = itemiser.partsOf(record, content, cwd);
    for (const layer of ['system', 'tools'] as const) {
      const items = parts[layer]?.map((part) => toItem(part, content));
      if (items) this.#emit({ type: 'preamble', layer, items }, subagentId);
    }
    const { requestId } = content;
    for (const part of parts.conversation) {
      const item = toItem(part, content);
      this.#emit(requestId === undefined ? { type: 'input', item } : { type: 'output', requestId, item }, subagentId);
    }
  }

  #quote(change: PrefixChange, itemiser: Itemiser): void {
    const record = change.messageAt === undefined ? null : this.#readBack({ position: change.messageAt });
    const opening = record && itemiser.quote?.(record);
    if (opening) change.detail += ` (${opening})`;
  }

  /** One record can hold many pieces of content. */
  #readBack(place: RecordPlace): Fields | null {
    const last = this.#lastRead;
    if (last?.place.position === place.position && last.place.sourceKey === place.sourceKey) return last.record;
    const record = recordAt(this.#harness, this.#source, place);
    this.#lastRead = { place, record };
    this.isIncomplete ||= !record;
    return record;
  }
}
