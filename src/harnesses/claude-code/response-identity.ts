import { Recall, type SavedRecall } from '../../collections/recall.ts';
import { digestOf } from '../../text/digest.ts';
import { countOf, type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toId } from '../../text/plain-text.ts';
import type { Row } from './row.ts';

/** The latest response that had some id. */
interface Seen {
  /** Its request's id, which no other in the session has. */
  name: string;
  repeats: number;
  /** Digests of its `requestId`, 0 if it has none, and of its model and prompt figures. */
  reference: number;
  figures: number;
  isStreaming: boolean;
  /** How many user rows, and how many prompts among them, came before its latest row. */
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
export type Belonging = { kind: 'opens' | 'continues' | 'revises'; name: string };

const IDS_KEPT = 8;

function figuresOf(message: Fields): number {
  const usage = fieldsOf(message.usage);
  const iterations = listOf(usage.iterations).length;
  const [input, read, write] = [usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens];
  return digestOf(
    `${textOf(message.model)} ${countOf(input)} ${countOf(read)} ${countOf(write)} ${iterations > 1 ? iterations : ''}${usage.speed === 'fast' ? 'f' : ''}${usage.inference_geo === 'us' ? 'u' : ''}`,
  );
}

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

  /** Undefined for a row with no usage that belongs to no known response. */
  place(row: Row, hasUsage: boolean): Belonging | undefined {
    const [message, state] = [fieldsOf(row.message), this.#state];
    const id = textOf(message.id) || textOf(row.uuid);
    const key = digestOf(id);
    const earlier = this.#seen.get(key);
    const reference = row.requestId ? digestOf(textOf(row.requestId)) : 0;
    const figures = hasUsage ? figuresOf(message) : (earlier?.figures ?? 0);
    const isKnown = earlier !== undefined && this.#isSame(earlier, reference, figures);
    if (!isKnown && !hasUsage) return undefined;
    const repeats = isKnown ? earlier.repeats : (earlier?.repeats ?? -1) + 1;
    const name = isKnown ? earlier.name : toId(id) + (repeats ? `#${repeats + 1}` : '');
    const { inputs, prompts } = state;
    this.#seen.set(key, { name, repeats, reference, figures, isStreaming: !message.stop_reason, inputs, prompts });
    if (!isKnown) state.latestName = name;
    const isRevised = isKnown && figures !== earlier.figures && name === state.latestName;
    return { kind: isRevised ? 'revises' : isKnown ? 'continues' : 'opens', name };
  }

  #isSame(earlier: Seen, reference: number, figures: number): boolean {
    const { inputs, prompts, latestName } = this.#state;
    if (reference && earlier.reference && reference !== earlier.reference) return false;
    if (inputs === earlier.inputs) return true;
    const [isLatest, isSameTurn] = [earlier.name === latestName, prompts === earlier.prompts];
    if (figures !== earlier.figures) return reference !== 0 && earlier.isStreaming && isLatest && isSameTurn;
    return reference !== 0 || isSameTurn || !isLatest;
  }
}

/** The same in each file that repeats the row. An id that a gateway may have given to others too needs the time beside it. */
export function fingerprintOf(row: Row, name: string, contextTokens: number): number {
  const { cache_read_input_tokens: read } = fieldsOf(fieldsOf(row.message).usage);
  const isUnique = row.requestId && name.startsWith('msg_') && !name.includes('#');
  const id = isUnique ? name : textOf(fieldsOf(row.message).id) + textOf(row.timestamp);
  return digestOf(`${id} ${contextTokens} ${countOf(read)}`);
}
