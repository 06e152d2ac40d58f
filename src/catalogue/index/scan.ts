import { RECENT_REQUESTS } from '../../analysis/advice/rules.ts';
import { lossOf } from '../../analysis/cache/misses.ts';
import { isMeasured } from '../../analysis/gauge.ts';
import { OutOfReach } from '../../collections/recall.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { provisionalId, Reading } from '../../reading/reading.ts';
import type { ContentEvent, ScanEvent } from '../../session/events.ts';
import { isConversation, type LogState, latestOfLog, newLogState } from '../../session/log-state.ts';
import type { LoggedRequest } from '../../session/request.ts';
import { RequestLog } from '../../session/request-log.ts';
import { evidenceIn } from '../../session/window-proof.ts';
import type { Source, Stamp } from '../../sources/source.ts';
import { RowWriter } from './calls.ts';
import type { Scanned } from './entry.ts';

/** Advice looks at the recent requests, each with the one before it. */
const REQUESTS_KEPT = RECENT_REQUESTS + 1;

export const openLog = (state: LogState): RequestLog => new RequestLog(state, (request) => request);

/** One pass over a session's records, or over those that are new since an earlier pass. */
class Scan {
  readonly #harness: Harness;
  readonly #earlier: Scanned | undefined;
  readonly #reading: Reading;
  readonly #log: RequestLog;
  readonly #subagents = new Map<string, RequestLog>();
  readonly #buildsOn: Set<string>;
  #pending: ContentEvent[];
  #hasGap = false;

  constructor(harness: Harness, source: Source, earlier?: Scanned) {
    const saved = earlier?.checkpoint;
    [this.#harness, this.#earlier] = [harness, earlier];
    this.#log = openLog(saved?.log ?? newLogState(provisionalId(source)));
    this.#pending = saved?.pending ?? [];
    this.#buildsOn = new Set(earlier?.entry.buildsOn);
    const start = () => harness.createScanner(this.#apply, source, saved?.scanner);
    this.#reading = new Reading(source, [harness], start, saved?.bookmark);
  }

  /** Null if it has to start again. */
  run(stamp: Stamp): Scanned | null {
    try {
      return this.#reading.finish({ abridge: this.#harness.createAbridger?.() }) ? this.#result(stamp) : null;
    } catch (error) {
      if (error instanceof OutOfReach && this.#earlier) return null;
      throw error;
    }
  }

  readonly #apply = (event: ScanEvent, subagentId?: string): void => {
    if (subagentId !== undefined) {
      if (!this.#subagents.has(subagentId)) this.#subagents.set(subagentId, openLog(newLogState(subagentId)));
      this.#subagents.get(subagentId)?.apply(event);
      return;
    }
    this.#log.apply(event);
    if (event.type === 'request') this.#pending = [];
    if (event.type === 'basis' && event.key) this.#buildsOn.add(event.key);
    this.#hasGap ||= event.type === 'basis' && !event.key;
    if (event.type !== 'content') return;
    // It is read back if it is needed: this one may be abridged, and its text must not be kept.
    event.record = undefined;
    if (isMeasured(this.#log.state.head)) this.#pending.push(event);
  };

  #result(stamp: Stamp): Scanned {
    const { state } = this.#log;
    const { entry: earlier, checkpoint: saved } = this.#earlier ?? {};
    const closing = Math.max(0, state.requests.length - REQUESTS_KEPT);
    const writer = new RowWriter(earlier?.calls.models ?? []);
    const { rows, models } = writer;
    const windows: Scanned['entry']['windows'] = [];
    let closingNumbers = 0;
    for (const { requests, proof } of [state, ...[...this.#subagents.values()].map((log) => log.state)]) {
      const isOwn = requests === state.requests;
      let last: LoggedRequest | undefined = isOwn ? saved?.before : undefined;
      requests.forEach((request, index) => {
        writer.addRequest(request, lossOf(request, last ?? request, this.#harness.cacheRules), windows.length);
        if (isOwn && index < closing) closingNumbers = rows.length;
        last = request;
      });
      for (const index of proof.stretches.keys()) windows.push(evidenceIn(proof, index));
    }
    for (const call of state.sideCalls) writer.addSideCall(call);
    const closed = earlier?.calls.rows.subarray(0, saved?.closedNumbers) ?? [];
    const all = new Float64Array(closed.length + rows.length);
    all.set(closed);
    all.set(rows, closed.length);

    const log = latestOfLog(state, REQUESTS_KEPT);
    const standing = openLog(log).present();
    const { request, latest, sendingSince, compactedAt } = standing;
    const alone = (own: LoggedRequest | null | undefined) => (own ? { ...own, previous: null } : null);
    return {
      hasGap: this.#hasGap,
      entry: {
        key: this.#reading.source.key,
        stamp: stamp.token,
        size: stamp.size,
        buildsOn: [...this.#buildsOn],
        identity: state.identity,
        isConversation: isConversation(state),
        standing: { ...standing, request: alone(request), latest: alone(latest) },
        startedAt: earlier?.startedAt || (state.requests[0]?.sentAt ?? 0),
        lastActive:
          Math.max(latest?.answeredAt ?? 0, sendingSince ?? 0, compactedAt ?? 0) ||
          state.lastContentAt ||
          stamp.modifiedAt,
        calls: { rows: all, models },
        limitReadings: state.limitReadings,
        windows,
        sizes: null,
        opening: earlier?.opening ?? null,
      },
      checkpoint: {
        bookmark: this.#reading.stream.bookmark(),
        scanner: this.#reading.scanner?.save(),
        log,
        before: alone(state.requests[closing - 1]) ?? saved?.before,
        closedNumbers: closed.length + closingNumbers,
        pending: this.#pending,
      },
    };
  }
}

/** Goes on from `earlier`, which it uses up, where it can. `stamp` must have been taken before. */
export function scan(harness: Harness, source: Source, stamp: Stamp, earlier?: Scanned): Scanned {
  let scanned = earlier?.checkpoint.scanner === undefined ? null : new Scan(harness, source, earlier).run(stamp);
  while (!scanned) scanned = new Scan(harness, source).run(stamp);
  return scanned;
}
