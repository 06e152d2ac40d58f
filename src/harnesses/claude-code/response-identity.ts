import { Recall, type SavedRecall } from '../../collections/recall.ts';
import { digestOf } from '../../text/digest.ts';
import { textOf } from '../../text/json-values.ts';
import { toId } from '../../text/plain-text.ts';
import type { Row } from './row.ts';
import type { Reply } from './usage.ts';

/** The latest response that had some id. */
interface Seen {
  /** Its request's id, which no other in the session has. */
  name: string;
  repeats: number;
  /** Digests of its `requestId`, 0 if it has none, and of its model and prompt figures. */
  reference: number;
  figures: number;
  tokens: number;
  isStreaming: boolean;
  /** How many rows of input, and how many prompts among them, came before its latest row. */
  inputs: number;
  prompts: number;
}

export interface IdentitiesState {
  seen: SavedRecall<Seen>;
  inputs: number;
  prompts: number;
  latestName: string;
}

/** `revises`: it belongs to the latest response, and has other figures than that one's earlier rows. */
export type Belonging = { kind: 'opens' | 'continues' | 'revises'; name: string; idDigest: number };

const IDS_KEPT = 8;

/** The vendor's own ids are random, so one that comes again is the same response. */
const VENDOR_ID = /^msg_(?:bdrk_|vrtx_)?01\w{20,}$/;

/**
 * Tells which response an assistant's row belongs to. Its id is not enough: gateways repeat ids, or give one to all.
 * Nor is the order: a tool's result can come between two rows of one response.
 */
export class ResponseIdentities {
  readonly #state: Omit<IdentitiesState, 'seen'>;
  readonly #seen: Recall<Seen>;

  constructor(saved?: IdentitiesState) {
    this.#state = saved ?? { inputs: 0, prompts: 0, latestName: '' };
    this.#seen = new Recall(saved?.seen);
  }

  save(): IdentitiesState {
    return { ...this.#state, seen: this.#seen.save(IDS_KEPT) };
  }

  sawInput(isPrompt: boolean): void {
    this.#state.inputs++;
    if (isPrompt) this.#state.prompts++;
  }

  /** Undefined for a row with no usage, unless it follows straight on from a known response. */
  place(row: Row, reply: Reply): Belonging | undefined {
    const state = this.#state;
    const { contextTokens: tokens, digest: figures } = reply;
    const id = reply.id || textOf(row.uuid);
    const key = digestOf(id);
    const earlier = this.#seen.get(key);
    const { inputs, prompts } = state;
    if (!tokens)
      return earlier && (earlier.inputs === inputs || VENDOR_ID.test(id))
        ? { kind: 'continues', name: earlier.name, idDigest: key }
        : undefined;
    const reference = row.requestId ? digestOf(textOf(row.requestId)) : 0;
    const seen = {
      name: '',
      repeats: 0,
      reference,
      figures,
      tokens,
      isStreaming: reply.isStreaming,
      inputs,
      prompts,
    };
    const isKnown = earlier !== undefined && this.#isSame(earlier, seen, id);
    seen.repeats = earlier ? earlier.repeats + Number(!isKnown) : 0;
    seen.name = isKnown ? earlier.name : toId(id) + (seen.repeats ? `#${seen.repeats + 1}` : '');
    this.#seen.set(key, seen);
    if (!isKnown) state.latestName = seen.name;
    const isRevised = isKnown && figures !== earlier.figures && seen.name === state.latestName;
    return { kind: isRevised ? 'revises' : isKnown ? 'continues' : 'opens', name: seen.name, idDigest: key };
  }

  #isSame(earlier: Seen, now: Seen, id: string): boolean {
    if (now.reference && earlier.reference && now.reference !== earlier.reference) return false;
    if (now.inputs === earlier.inputs) return true;
    const isLatest = earlier.name === this.#state.latestName;
    const isSameTurn = now.prompts === earlier.prompts;
    const hasOwnId = !earlier.repeats && VENDOR_ID.test(id);
    if (now.figures === earlier.figures) return isSameTurn || !isLatest || hasOwnId;
    // A new request would have carried the input, and so be of another size.
    return (
      earlier.isStreaming &&
      isLatest &&
      isSameTurn &&
      (now.tokens === earlier.tokens || (hasOwnId && now.reference !== 0))
    );
  }
}
