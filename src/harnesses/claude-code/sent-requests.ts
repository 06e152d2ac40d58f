import { Recall, type SavedRecall } from '../../collections/recall.ts';
import type { PrefixChange } from '../../session/events.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, type Fields, fieldsOf, textOf, textsOf, timeOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { compareFingerprints, type Fingerprint, systemFingerprint, toolFingerprint } from '../shared/prefix-change.ts';
import type { Shape } from './preamble-parts.ts';

/** A recorded system prompt and tool list. Each is written once, and may be returned to. */
export interface Prefix {
  position: number;
  tools: Fingerprint | null;
  system: Fingerprint;
}

export interface Sent {
  sentAt: number | null;
  prefix: Prefix | undefined;
  /** Its last message, as an index into `messages`; -1 if it has none. */
  last: number;
  settings: Record<string, string>;
}

export interface SentState {
  prefix: Prefix | undefined;
  prefixes: Map<string, Prefix>;
  sent: SavedRecall<Sent>;
  /** A tree, in columns, in which each request's messages share their start with the request that it built on. */
  messages: { digest: number[]; count: number[]; earlier: number[] };
}

const REQUESTS_KEPT = 8;

/** What clients record of each request, kept as digests so that two requests can be compared. */
export class SentRequests {
  readonly state: Omit<SentState, 'sent'>;
  readonly #sent: Recall<Sent>;
  /** Only the fold quotes messages, and it is never resumed. */
  readonly #messagePositions = new Map<number, number>();

  constructor(saved?: SentState) {
    this.#sent = new Recall(saved?.sent);
    this.state = saved ?? {
      prefix: undefined,
      prefixes: new Map(),
      messages: { digest: [], count: [], earlier: [] },
    };
  }

  save(): SentState {
    return { ...this.state, sent: this.#sent.save(REQUESTS_KEPT) };
  }

  sawShape({ system, tools }: Shape, position: number, hash = ''): void {
    const { state } = this;
    const named = tools?.map((tool) => ({ name: textOf(tool.name), text: JSON.stringify(tool) }));
    const prefix = { position, system: systemFingerprint(system), tools: named ? toolFingerprint(named) : null };
    // A snapshot is written without its tools before the first response, and in full after it.
    if (state.prefix && !state.prefix.tools) Object.assign(state.prefix, prefix);
    state.prefixes.set(hash, prefix);
    state.prefix = prefix;
  }

  /** Returns the prefix with this hash, if it is another than the one in use. */
  select(hash: string): Prefix | undefined {
    const prefix = this.state.prefixes.get(hash);
    if (!prefix || prefix === this.state.prefix) return undefined;
    this.state.prefix = prefix;
    return prefix;
  }

  sawMessage(record: Fields, position: number): void {
    this.#messagePositions.set(digestOf(textOf(record.hash)), position);
  }

  sawRequest(record: Fields): Sent {
    const { messages, prefix } = this.state;
    let last = this.#upTo(this.find(record.base)?.last ?? -1, countOf(record.keep));
    for (const hash of textsOf(record.tail)) {
      messages.count.push(this.#countTo(last) + 1);
      messages.earlier.push(last);
      last = messages.digest.push(digestOf(hash)) - 1;
    }
    const { betas, thinking } = fieldsOf(record.params);
    const settings = {
      thinking: toLabel(textOf(fieldsOf(thinking).type)) || 'off',
      'beta headers': toLabel(textsOf(betas).sort().join(), 2000),
    };
    const sent = { sentAt: timeOf(record.timestamp), prefix, last, settings };
    this.#sent.set(digestOf(textOf(record.id)), sent);
    return sent;
  }

  find(id: unknown): Sent | undefined {
    return typeof id === 'string' ? this.#sent.get(digestOf(id)) : undefined;
  }

  /** The first thing in prompt order that differs, other than messages appended. */
  compare(before: Sent | undefined, after: Sent): PrefixChange | null {
    if (!before) return null;
    const [from, to] = [before.prefix, after.prefix];
    const change =
      from && to && from !== to
        ? (compareFingerprints('tools', from.tools, to.tools) ?? compareFingerprints('system', from.system, to.system))
        : null;
    const message = change ? -1 : this.#firstDifference(before.last, after.last);
    if (message < 0) return change;
    const count = this.#countTo(message);
    return {
      layer: 'messages',
      detail: `message ${count} of ${this.#countTo(before.last)} was rewritten`,
      isAtStart: count === 1,
      messageAt: this.#messagePositions.get(this.state.messages.digest[message] as number),
    };
  }

  #countTo(message: number): number {
    return message < 0 ? 0 : (this.state.messages.count[message] as number);
  }

  #upTo(last: number, count: number): number {
    let at = last;
    while (this.#countTo(at) > count) at = this.state.messages.earlier[at] as number;
    return at;
  }

  /** The earliest of `before` that `after` does not have in the same place. */
  #firstDifference(before: number, after: number): number {
    const { digest, earlier } = this.state.messages;
    const shared = Math.min(this.#countTo(before), this.#countTo(after));
    let difference = -1;
    let other = this.#upTo(after, shared);
    for (let at = this.#upTo(before, shared); at !== other; at = earlier[at] as number) {
      if (digest[at] !== digest[other]) difference = at;
      other = earlier[other] as number;
    }
    return difference;
  }
}
