import { resolveModel } from '../models/resolve.ts';
import type { Tokenizer } from '../tokens/estimate.ts';
import { entriesOf } from './conversation.ts';
import type { Entry } from './entries.ts';
import type { FrameLayer, Item, RequestFacts } from './events.ts';
import { recount, reframe } from './frame.ts';
import { sizePending } from './pending.ts';
import type { Request } from './request.ts';
import { settle } from './settle.ts';
import { EMPTY_WINDOW, type WindowState, windowOf, withFrame, withoutItems } from './window-state.ts';

/** A sized window, with the request that last measured its chain. */
interface Base {
  readonly window: WindowState;
  readonly request: Request | null;
  readonly frameItems: readonly Item[];
  readonly change: Request['follows'];
  /** It holds items that the reader skimmed. */
  readonly isPartial: boolean;
}

/** A base and the items added to it since, newest first. */
interface Position {
  readonly base: Base;
  readonly item: Item | null;
  readonly earlier: Position | null;
}

/** The window now, or at some earlier point. */
export interface Contents {
  window: WindowState;
  pending: Entry[];
  request: Request | null;
  change: Request['follows'];
}

export interface Measurement extends Pick<Request, 'context' | 'previous' | 'follows'> {
  added: readonly Item[];
}

const positionAt = (base: Base): Position => ({ base, item: null, earlier: null });
const START = positionAt({ window: EMPTY_WINDOW, request: null, frameItems: [], change: null, isPartial: false });

function pendingItems(position: Position): Item[] {
  const items = [];
  for (let at: Position | null = position; at?.item; at = at.earlier) items.push(at.item);
  return items.reverse();
}

const rebase = (base: Base, items: readonly Item[]): Position =>
  items.reduce<Position>((earlier, item) => ({ base, item, earlier }), positionAt(base));

/** Keeps every item in the window with its size, and every earlier position, for rewinds. */
export class Ledger {
  #position = START;
  #opening: Base | null = null;
  readonly #positions = new Map<string, Position>();
  readonly #layers: Record<FrameLayer, readonly Item[]> = { tools: [], system: [] };
  #frameItems = START.base.frameItems;

  get isMeasured(): boolean {
    return this.#position.base.request !== null && this.#position.base.change === null;
  }

  get isPartial(): boolean {
    return this.#position.base.isPartial;
  }

  add(item: Item): void {
    this.#position = { base: this.#position.base, item, earlier: this.#position };
    this.#positions.set(item.id, this.#position);
  }

  setFrame(layer: FrameLayer, items: readonly Item[]): void {
    this.#layers[layer] = items;
    this.#frameItems = [...this.#layers.tools, ...this.#layers.system];
    const { base } = this.#position;
    if (!base.request || !base.window.totals.startup) return;
    // Some clients record their tools only after the first response: name the remainder as soon as they do.
    const window = this.#framed(resolveModel(base.request.model).tokenizer);
    this.#position = rebase({ ...base, window, frameItems: this.#frameItems }, pendingItems(this.#position));
    this.#opening = this.#position.base;
  }

  /** Itemises a request's prompt and moves on to it. `record` makes the request from what the ledger found. */
  measure(request: RequestFacts, index: number, record: (measurement: Measurement) => Request): Request {
    const { request: previous, change, window, frameItems, isPartial } = this.#position.base;
    const tokenizer = resolveModel(previous?.model ?? request.model).tokenizer;
    const items = pendingItems(this.#position);
    const context = request.isSkimmed
      ? window
      : settle({
          before: this.#framed(tokenizer),
          pending: sizePending(items, previous, tokenizer),
          previous,
          request: { ...request, index },
          opensConversation: !previous || change === 'compaction',
          hasRecordedTools: this.#layers.tools.length > 0,
        });
    const measured = record({ context, previous, follows: change, added: items });
    const base = {
      window: context,
      request: measured,
      frameItems: request.isSkimmed ? frameItems : this.#frameItems,
      change: null,
      isPartial: isPartial || request.isSkimmed,
    };
    this.#opening ??= base;
    this.#position = positionAt(base);
    this.#positions.set(request.id, this.#position);
    return measured;
  }

  /** The frame goes back to its first measured size: whatever has scaled it since was a guess about the conversation. */
  compact(id: string, isKept: (item: Item) => boolean, tokenizer: Tokenizer, isPartial: boolean): void {
    const { window, pending, request } = this.contents(tokenizer);
    const kept = [...entriesOf(window.conversation), ...pending].filter((entry) => isKept(entry.item));
    const opening = this.#opening ?? this.#position.base;
    const [from, to] = [opening.request, request].map((measured) => resolveModel(measured?.model ?? '').tokenizer);
    const frame = from && to ? recount(opening.window.frame, from, to) : opening.window.frame;
    this.#position = positionAt({
      window: windowOf(frame, kept),
      request,
      frameItems: opening.frameItems,
      change: 'compaction',
      isPartial,
    });
    this.#positions.set(id, this.#position);
  }

  drop(itemIds: ReadonlySet<string>): void {
    const isKept = (item: Item) => !itemIds.has(item.id);
    const { base } = this.#position;
    const change = base.change === 'compaction' ? base.change : 'clearing';
    this.#position = rebase(
      { ...base, window: withoutItems(base.window, (item) => !isKept(item), itemIds.size), change },
      pendingItems(this.#position).filter(isKept),
    );
  }

  rewind(afterId: string | null): void {
    const target = afterId === null ? START : this.#positions.get(afterId);
    if (!target) return;
    let { base } = target;
    const present = this.#position.base;
    // Going back to before the first request does not make the start-up payload unknown again.
    if (!base.request && present.request) {
      base = { ...base, window: windowOf(present.window.frame, []), frameItems: present.frameItems };
    }
    this.#position = rebase({ ...base, change: base.change ?? 'rewind' }, pendingItems(target));
  }

  /** `tokenizer` serves until a request has shown which model reads the text. */
  contents(tokenizer: Tokenizer): Contents {
    const { request, change, window } = this.#position.base;
    const own = request ? resolveModel(request.model).tokenizer : tokenizer;
    const pending = sizePending(pendingItems(this.#position), request, own).entries;
    return { window: request && !change ? window : this.#framed(own), pending, request, change };
  }

  #framed(tokenizer: Tokenizer): WindowState {
    const { window, frameItems } = this.#position.base;
    if (frameItems === this.#frameItems) return window;
    return withFrame(window, reframe(window.frame, this.#frameItems, tokenizer));
  }
}
