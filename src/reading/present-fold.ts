import type { Harness } from '../harnesses/harness.ts';
import { resolveModel } from '../models/resolve.ts';
import type { CompactionEvent, ContentEvent, ScanEvent } from '../session/events.ts';
import { isEntry } from '../session/ledger/conversation.ts';
import type { Request } from '../session/request.ts';
import { Session } from '../session/session.ts';
import type { Source } from '../sources/source.ts';
import { Itemising } from './itemising.ts';
import type { LoadedSession } from './loaded-session.ts';
import { missContentTest } from './miss-content.ts';
import { provisionalId, Reading } from './reading.ts';
import { Transcript } from './transcript.ts';

/** Below this, scanning first costs more than it saves. */
const SHORTCUT_FROM_BYTES = 4 << 20;

const HELD_RECORD_BYTES = 16 << 10;

/** The events after the first request and before `from` need no items, if the requests up to `keptUntil` only append. */
interface Cut {
  from: number;
  keptFrom: number;
  keptUntil: number;
}

function lastIndexBefore(events: readonly ScanEvent[], end: number, holds: (event: ScanEvent) => boolean): number {
  let index = end - 1;
  while (index >= 0 && !holds(events[index] as ScanEvent)) index--;
  return index;
}

/** Even where a compaction has removed it: turns are named by their prompts, and the preamble lasts. */
const needsItems = ({ opensTurn, maySetPreamble }: ContentEvent) => opensTurn || maySetPreamble;

const isRequest = (event: ScanEvent) => event.type === 'request';

/** The earliest position that a compaction keeps, leaving out what is dropped before the next request. */
function earliestKept(events: readonly ScanEvent[], index: number): number {
  let { kept } = events[index] as CompactionEvent;
  for (let at = index + 1; at < events.length; at++) {
    const event = events[at] as ScanEvent;
    if (event.type === 'request') break;
    if (event.type === 'drop') kept = kept.filter(([from, to]) => from !== event.position || to !== from);
  }
  return kept.reduce((earliest, [from]) => Math.min(earliest, from), Infinity);
}

/** By the last compaction after which nothing depends on the sizes of items from long before it. */
function findCut(events: readonly ScanEvent[]): Cut | null {
  const rewoundTo = new Set<number | null>();
  for (let index = events.length - 1; index >= 0; index--) {
    const event = events[index] as ScanEvent;
    if (event.type === 'rewind') rewoundTo.add(event.to);
    else if (event.type === 'mark') rewoundTo.delete(event.id);
    if (event.type !== 'compaction' || rewoundTo.size) continue;
    const earliest = earliestKept(events, index);
    const isOlder = (other: ScanEvent) =>
      other.type === 'content' && !other.maySetPreamble && other.position < earliest;
    const keptFrom =
      earliest === Infinity ? index : lastIndexBefore(events, lastIndexBefore(events, index, isOlder) + 1, isRequest);
    const turnsBack = (other: ScanEvent) => ['compaction', 'rewind', 'drop', 'revision'].includes(other.type);
    // A result takes its label from a call in the request before.
    const from = lastIndexBefore(events, keptFrom, isRequest);
    if (from >= 0 && lastIndexBefore(events, index, turnsBack) < keptFrom) return { from, keptFrom, keptUntil: index };
  }
  return null;
}

/** Then the sizes of what it added rest on its own usage and the previous request's, and on nothing earlier. */
function onlyAppends({ context, previous, model }: Request): boolean {
  const [own, earlier] = [resolveModel(model), resolveModel(previous?.model ?? '')];
  if (
    !previous ||
    own.dropsThinking ||
    own.tokenizer !== earlier.tokenizer ||
    context.preamble !== previous.context.preamble
  )
    return false;
  let at = context.conversation;
  while (at && at !== previous.context.conversation && isEntry(at.step)) at = at.earlier;
  return at === previous.context.conversation;
}

function foldFrom(events: readonly ScanEvent[], cut: Cut, harness: Harness, source: Source): Session | null {
  const session = new Session(provisionalId(source));
  const itemising = new Itemising(harness, source, session.apply);
  const returnedTo = new Set(events.filter((event) => event.type === 'rewind').map(({ to }) => to));
  const locatesMiss = missContentTest(events, harness.cacheRules);
  for (let index = 0; index < events.length; index++) {
    const event = events[index] as ScanEvent;
    if (event.type === 'mark' && !returnedTo.has(event.id)) continue;
    const isGone =
      event.type === 'content' &&
      index < cut.from &&
      session.requests.length > 0 &&
      !needsItems(event) &&
      !locatesMiss(event);
    (isGone ? session : itemising).apply(event);
    const isKept = event.type === 'request' && index > cut.keptFrom && index < cut.keptUntil;
    if (isKept && !onlyAppends(session.requests.at(-1) as Request)) return null;
  }
  return itemising.isIncomplete ? null : session;
}

/** Null where it cannot be sure of giving what the whole fold gives. */
export function foldByShortcut(harness: Harness, source: Source): LoadedSession | null {
  const events: ScanEvent[] = [];
  let hasSubagents = false;
  let latest: ContentEvent | undefined;
  const keep = (event: ScanEvent, subagentId?: string) => {
    if (event.type === 'content') {
      // Any other record may be an abridged one. Where the next one starts shows whether this was small enough to hold.
      if (!needsItems(event)) event.record = undefined;
      if (latest && event.position - latest.position > HELD_RECORD_BYTES) latest.record = undefined;
      latest = event;
    }
    hasSubagents ||= subagentId !== undefined;
    events.push(event);
  };
  const reading = new Reading(source, [harness], () => harness.createScanner(keep, source));
  const cut = reading.finish({ abridge: harness.createAbridger?.() }) && !hasSubagents && findCut(events);
  const session = cut && foldFrom(events, cut, harness, source);
  return session ? { session, harness, source, skippedLines: reading.stream.damagedRecords } : null;
}

/**
 * A session for its present and its totals, not for replay. A long one is scanned first, and what compactions have
 * removed gets no items, so the windows of its earlier requests are mostly unattributed, and `uses` is incomplete.
 */
export function foldPresent(source: Source, harnesses: readonly Harness[]): LoadedSession {
  const transcript = new Transcript(source, harnesses);
  transcript.reading.recognise();
  const { harness } = transcript.reading;
  const isLong = harness?.createAbridger && (source.stamp()?.size ?? 0) >= SHORTCUT_FROM_BYTES;
  return (isLong && foldByShortcut(harness, source)) || transcript.readWhole();
}
