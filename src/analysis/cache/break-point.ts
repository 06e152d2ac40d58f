import { resolveModel } from '../../models/resolve.ts';
import type { Category } from '../../session/categories.ts';
import type { Item } from '../../session/events.ts';
import { type Entry, resize } from '../../session/ledger/entries.ts';
import { sizePending } from '../../session/ledger/pending.ts';
import { windowEntries } from '../../session/ledger/window-state.ts';
import type { LoggedRequest, Request } from '../../session/request.ts';

/** Where the part of a prompt that came from the cache ended. */
export interface BreakPoint {
  tokens: number;
  /** The first item or layer that was not read. */
  label: string;
  /** The index of the request that first sent it. */
  since: number;
}

const LAYER_NAMES: Partial<Record<Category, string>> = {
  systemTools: 'Tool definitions',
  mcp: 'Tool definitions',
  systemPrompt: 'System prompt',
  startup: 'System prompt and tools',
};

/** The earlier request that first sent the first token which this one did not read. */
export function brokenStep<R extends LoggedRequest>(request: R): R {
  let step = request.previous ?? request;
  const isUnread = ({ cachedTokens, contextTokens }: R) => (cachedTokens || contextTokens) > request.cacheReadTokens;
  while (step.previous && step.follows !== 'compaction' && isUnread(step.previous)) step = step.previous;
  return step;
}

function itemAt(entries: readonly Entry[], offset: number): Item | undefined {
  let end = 0;
  return entries.find(({ tokens }) => {
    end += tokens;
    return tokens > 0 && end > offset;
  })?.item;
}

function labelAt(tokens: number, step: Request, first: Request): string {
  const { previous } = step;
  if (previous && step.follows !== 'compaction') {
    const { entries, counted } = sizePending(step.added, previous, resolveModel(previous.model).tokenizer);
    const measured = counted.size ? previous.outputTokens : 0;
    const rest = Math.max(0, step.contextTokens - previous.contextTokens - measured);
    const sized = resize(entries, ({ item }) => !counted.has(item), rest);
    return (itemAt(sized, tokens - previous.contextTokens) ?? step.added.at(-1))?.label ?? 'Growth with no record';
  }
  const layer = itemAt(first.context.preamble, tokens);
  if (layer) return LAYER_NAMES[layer.category] ?? layer.label;
  const item = step === first ? itemAt(windowEntries(first.context), tokens) : undefined;
  return item?.label ?? (previous ? 'First message after the compaction' : 'First message');
}

/** It rests only on the session's first request and on what one later request added, so `report` need not itemise more. */
export function breakPointOf(request: Request, first: Request): BreakPoint {
  const [tokens, step] = [request.cacheReadTokens, brokenStep(request)];
  return { tokens, label: labelAt(tokens, step, first), since: step.index };
}
