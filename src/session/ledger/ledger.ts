import { resolveModel } from '../../models/resolve.ts';
import type { Tokenizer } from '../../tokens/estimate.ts';
import type { CompactionEvent, Item, PreambleLayer } from '../events.ts';
import type { LoggedRequest, Request } from '../request.ts';
import { attributeTokens } from './attribution.ts';
import { entriesOf } from './conversation.ts';
import type { Entry } from './entries.ts';
import { sizePending } from './pending.ts';
import { recount, resizePreamble } from './preamble.ts';
import { EMPTY_WINDOW, type WindowState, windowOf, withoutItems, withPreamble } from './window-state.ts';

/** A sized window, with the request that last measured its chain. */
interface Base {
  /** Changes only when its request is revised. */
  window: WindowState;
  readonly request: Request | null;
  readonly preambleItems: readonly Item[];
}

/** A base and the items added to it since, newest first. */
interface Point {
  readonly base: Base;
  readonly item: Item | null;
  readonly earlier: Point | null;
}

const pointAt = (base: Base): Point => ({ base, item: null, earlier: null });
const START = pointAt({ window: EMPTY_WINDOW, request: null, preambleItems: [] });

function pendingItems(point: Point): Item[] {
  const items = [];
  for (let at: Point | null = point; at?.item; at = at.earlier) items.push(at.item);
  return items.reverse();
}

const rebase = (base: Base, items: readonly Item[]): Point =>
  items.reduce<Point>((earlier, item) => ({ base, item, earlier }), pointAt(base));

const tokenizerOf = (request: Request | null) => resolveModel(request?.model ?? '').tokenizer;

/** Keeps every item in the window with its size, and every marked point, for rewinds. */
export class Ledger {
  #point = START;
  #opening: Base | null = null;
  /** What the latest request was sent from, and the base that it made. */
  #latest: { from: Point; base: Base } | undefined;
  readonly #marks = new Map<number, Point>();
  readonly #layers: Record<PreambleLayer, readonly Item[]> = { tools: [], system: [] };
  #preambleItems = START.base.preambleItems;

  add(item: Item): void {
    this.#point = { base: this.#point.base, item, earlier: this.#point };
  }

  mark(id: number): void {
    this.#marks.set(id, this.#point);
  }

  setPreamble(layer: PreambleLayer, items: readonly Item[]): void {
    this.#layers[layer] = items;
    this.#preambleItems = [...this.#layers.tools, ...this.#layers.system];
    // Some clients record their tools only after the first response: name the remainder as soon as they do.
    const named = (base: Base): Base =>
      base.request && base.window.totals.startup
        ? { ...base, window: this.#withPreambleOf(base, tokenizerOf(base.request)), preambleItems: this.#preambleItems }
        : base;
    const base = named(this.#point.base);
    if (base !== this.#point.base) this.#point = rebase(base, pendingItems(this.#point));
    this.#opening &&= named(this.#opening);
  }

  /** Itemises a request's prompt and moves on to it. */
  measure(logged: LoggedRequest): Request {
    const from = this.#point;
    const added = pendingItems(from);
    const prompt = added.findLast((item) => item.opensTurn)?.label ?? null;
    const request: Request = Object.assign(logged as Omit<LoggedRequest, 'previous'>, {
      previous: from.base.request,
      prompt,
      added,
      context: this.#attribute(logged),
      reply: [],
    });
    const base = { window: request.context, request, preambleItems: this.#preambleItems };
    this.#point = pointAt(base);
    this.#latest = { from, base };
    this.#opening ??= base;
    return request;
  }

  /** Itemises the latest request's prompt again, after its figures have changed. */
  remeasure(): void {
    const { from, base } = this.#latest ?? {};
    if (!from || !base?.request) return;
    const present = this.#point;
    this.#point = from;
    base.window = base.request.context = this.#attribute(base.request);
    this.#point = present.base.request === base.request ? rebase(base, pendingItems(present)) : present;
  }

  #attribute(logged: LoggedRequest): WindowState {
    const previous = this.#point.base.request;
    const tokenizer = resolveModel((previous ?? logged).model).tokenizer;
    if (logged.isCompacted) this.compact([], tokenizer);
    return attributeTokens({
      before: this.#withPreambleOf(this.#point.base, tokenizer),
      pending: sizePending(pendingItems(this.#point), previous, tokenizer),
      previous,
      request: logged,
      opensConversation: !previous || logged.follows === 'compaction',
      hasRecordedTools: this.#layers.tools.length > 0,
    });
  }

  /** The preamble goes back to its first measured size: whatever has scaled it since was a guess about the conversation. */
  compact(ranges: CompactionEvent['kept'], tokenizer: Tokenizer): void {
    const { base } = this.#point;
    const isKept = ({ item: { position } }: Entry) => ranges.some(([from, to]) => position >= from && position <= to);
    const kept = [...entriesOf(base.window.conversation), ...this.contents(tokenizer, true).pending].filter(isKept);
    const opening = this.#opening ?? base;
    const preamble = recount(opening.window.preamble, tokenizerOf(opening.request), tokenizerOf(base.request));
    this.#point = pointAt({
      window: windowOf(preamble, kept),
      request: base.request,
      preambleItems: opening.preambleItems,
    });
  }

  drop(itemIds: readonly string[], position?: number): void {
    const ids = new Set(itemIds);
    const isDropped = (item: Item) => ids.has(item.id) || item.position === position;
    const { base } = this.#point;
    this.#point = rebase(
      { ...base, window: withoutItems(base.window, isDropped, position === undefined ? ids.size : Infinity) },
      pendingItems(this.#point).filter((item) => !isDropped(item)),
    );
  }

  rewind(to: number | null): void {
    const target = (to !== null && this.#marks.get(to)) || START;
    const present = this.#point.base;
    // Going back to before the first request does not make the start-up payload unknown again.
    this.#point = target.base.request
      ? target
      : rebase(
          present.request
            ? { window: windowOf(present.window.preamble, []), request: null, preambleItems: present.preambleItems }
            : target.base,
          pendingItems(target),
        );
  }

  /** `tokenizer` serves until a request has shown which model reads the text. */
  contents(tokenizer: Tokenizer, isUnchanged: boolean): { window: WindowState; pending: Entry[] } {
    const { base } = this.#point;
    const { request, window } = base;
    const own = request ? tokenizerOf(request) : tokenizer;
    const pending = sizePending(pendingItems(this.#point), request, own).entries;
    return { window: request && isUnchanged ? window : this.#withPreambleOf(base, own), pending };
  }

  #withPreambleOf({ window, preambleItems }: Base, tokenizer: Tokenizer): WindowState {
    return preambleItems === this.#preambleItems
      ? window
      : withPreamble(window, resizePreamble(window.preamble, this.#preambleItems, tokenizer));
  }
}
