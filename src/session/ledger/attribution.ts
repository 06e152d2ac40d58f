import { resolveModel } from '../../models/resolve.ts';
import { estimateBy } from '../../tokens/estimate.ts';
import { CATEGORIES } from '../categories.ts';
import type { RequestFacts } from '../events.ts';
import type { Request } from '../request.ts';
import { entriesOf } from './conversation.ts';
import { type Entry, resize, sumTokens, totalsOf } from './entries.ts';
import { isThinking, type Pending } from './pending.ts';
import { startupEntry } from './preamble.ts';
import { append, scaleWindow, takeOldest, type WindowState, windowEntries, windowOf } from './window-state.ts';

/** The move from one request to the next: what was in the window, what was added, and what usage then measured. */
export interface Step {
  before: WindowState;
  pending: Pending;
  previous: Request | null;
  request: RequestFacts & { index: number };
  /** The first request, or the first after a compaction. */
  opensConversation: boolean;
  hasRecordedTools: boolean;
}

type Filter = (entry: Entry) => boolean;
const everything: Filter = () => true;

// How far a true size may plausibly lie from its estimate. Beyond that, something unrecorded came or went.
const TEXT_CEILING = 1.6;
const OPAQUE_CEILING = 6;
const OPAQUE_FLOOR = 0.2;
const FLOOR = 0.6;
const SLACK_TOKENS = 120;

const NOTHING_RECORDED = estimateBy(() => 0);

function unattributed({ id, index }: Step['request'], tokens: number): Entry {
  const label = 'Growth with no record';
  const item = {
    id: `unattributed:${id}`,
    category: 'unattributed',
    label,
    estimate: NOTHING_RECORDED,
    position: -1,
    since: index,
  } as const;
  return { item, tokens, isExact: false };
}

/** Shares a measured amount among the estimated entries. Those with loose estimates take up the error first. */
function share(entries: readonly Entry[], isOpen: Filter, amount: number, request: Step['request']): Entry[] {
  const isLoose: Filter = (entry) => isOpen(entry) && Boolean(entry.item.isOpaque);
  const loose = sumTokens(entries.filter(isLoose));
  const firm = sumTokens(entries.filter(isOpen)) - loose;
  const ceiling = entries.some(isOpen) ? firm * TEXT_CEILING + loose * OPAQUE_CEILING + SLACK_TOKENS : 0;
  if (amount > ceiling) return [...entries, unattributed(request, amount - firm - loose)];
  // A small reminder beside a long file must not swallow the file's own error.
  const looseShare = loose ** 2 / (loose ** 2 + (firm / 10) ** 2);
  const looseTokens = Math.round(loose + (amount - firm - loose) * looseShare);
  const bounded = Math.min(Math.max(looseTokens, Math.ceil(loose * OPAQUE_FLOOR)), loose * OPAQUE_CEILING);
  return resize(loose ? resize(entries, isLoose, bounded) : entries, isOpen, amount, { isMeasured: true });
}

/** Takes tokens from what was added: from its thinking first, unless the error is small. */
function shrinkAdded(entries: readonly Entry[], deficit: number): Entry[] {
  const thinking = sumTokens(entries.filter(isThinking));
  const fromThinking = deficit > SLACK_TOKENS ? Math.min(deficit, thinking) : 0;
  return resize(resize(entries, isThinking, thinking - fromThinking), everything, sumTokens(entries) - deficit);
}

/** Takes away what the model is likeliest to have dropped, and only then scales the rest. */
function shrinkWindow(state: WindowState, tokens: number, newResultTokens: number): WindowState {
  let shrunk = state;
  for (const category of ['thinking', 'unattributed', 'toolResults'] as const) {
    const held = shrunk.totals[category] - (category === 'toolResults' ? newResultTokens : 0);
    shrunk = takeOldest(shrunk, category, Math.min(shrunk.tokens - tokens, held));
  }
  return scaleWindow(shrunk, tokens);
}

/** Rebuilds the window from its preamble followed by its conversation, leaving out what has shrunk to nothing. */
function fromEntries(before: WindowState, all: readonly Entry[]): WindowState {
  const conversation = all.slice(before.preamble.length).filter((entry) => entry.tokens > 0);
  return windowOf(all.slice(0, before.preamble.length), conversation);
}

const allEntries = (before: WindowState, added: readonly Entry[]) => [...windowEntries(before), ...added];

/** Clients write the start-up rows in another order than they send them. */
function inOpeningOrder(state: WindowState): WindowState {
  const rank = ({ item }: Entry) => Math.min(CATEGORIES.indexOf(item.category), CATEGORIES.indexOf('prompts'));
  return windowOf(
    state.preamble,
    entriesOf(state.conversation).sort((a, b) => rank(a) - rank(b)),
  );
}

function attributeFirst({ before, pending, request, hasRecordedTools }: Step): WindowState {
  const all = allEntries(before, pending.entries);
  const remainder = request.contextTokens - sumTokens(all);
  if (hasRecordedTools || remainder <= 0)
    return fromEntries(before, share(all, everything, request.contextTokens, request));
  const recorded = before.preamble.filter(({ item }) => item.category !== 'startup');
  return windowOf([...recorded, startupEntry(before.totals.startup + remainder)], all.slice(before.preamble.length));
}

/** Whether the request is nearer to the size that it would have without the earlier thinking than with it. */
function hasLostThinking({ before, pending, request }: Step): boolean {
  const thinking = before.totals.thinking + sumTokens(pending.entries.filter(isThinking));
  return thinking > 0 && before.tokens + sumTokens(pending.entries) - request.contextTokens > thinking / 2;
}

function withoutThinking(step: Step): Step {
  const before = takeOldest(step.before, 'thinking', step.before.totals.thinking);
  return {
    ...step,
    before,
    pending: { ...step.pending, entries: step.pending.entries.filter((entry) => !isThinking(entry)) },
  };
}

function attributeNext(step: Step, previous: Request): WindowState {
  const model = resolveModel(step.request.model);
  const isRecounted = model.tokenizer !== resolveModel(previous.model).tokenizer;
  if (isRecounted && step.before.tokens + sumTokens(step.pending.entries))
    return scaleWindow(append(step.before, step.pending.entries), step.request.contextTokens);
  const unrecorded = step.request.contextTokens - step.before.tokens;
  if (!step.pending.entries.length && unrecorded > 0)
    return append(step.before, [unattributed(step.request, unrecorded)]);
  const dropsThinking = model.dropsThinking && step.pending.entries.some((entry) => entry.item.opensTurn);
  const { before, pending, request } = dropsThinking && hasLostThinking(step) ? withoutThinking(step) : step;
  const isOpen: Filter = (entry) => !pending.counted.has(entry.item);
  const open = pending.entries.filter(isOpen);
  const deficit = before.tokens + sumTokens(pending.entries) - request.contextTokens;
  const growth = sumTokens(open) - deficit;
  // A full cache hit proves that nothing earlier was taken out.
  const isPrefixIntact = !step.opensConversation && request.cacheReadTokens >= (previous.cachedTokens || Infinity);
  const floor = sumTokens(open.filter((entry) => !entry.item.isOpaque)) * FLOOR - SLACK_TOKENS;
  if (growth >= Math.max(open.length, isPrefixIntact ? 0 : floor))
    return append(before, share(pending.entries, isOpen, growth, request));
  if (isPrefixIntact && request.contextTokens >= before.tokens)
    return append(before, shrinkAdded(pending.entries, deficit));
  if (deficit <= 0) return append(before, share(pending.entries, isOpen, growth, request));
  if (step.opensConversation)
    return fromEntries(before, resize(allEntries(before, pending.entries), everything, request.contextTokens));
  return shrinkWindow(append(before, pending.entries), request.contextTokens, totalsOf(open).toolResults);
}

/** Itemises a request's prompt so that the items add up to what the provider measured. */
export function attributeTokens(step: Step): WindowState {
  const state = step.previous ? attributeNext(step, step.previous) : attributeFirst(step);
  return step.opensConversation ? inOpeningOrder(state) : state;
}
