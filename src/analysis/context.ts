import type { Entry } from '../session/ledger/entries.ts';
import { windowEntries } from '../session/ledger/window-state.ts';
import type { Request } from '../session/request.ts';
import type { Moment, Session } from '../session/session.ts';
import { type CategorySize, categorySizes } from './breakdown.ts';
import { type Gauge, type OpeningSizes, openingSizes, type Rules, readGauge, sizesOf } from './gauge.ts';
import { type Predecessor, presentMoment } from './present.ts';
import { type StartupFile, withStartupFiles } from './startup-files.ts';

export interface AnalysisInputs extends Rules {
  startupFiles?: readonly StartupFile[];
  /** The session that this one carries on from, as after /clear. It stands in until the first request. */
  predecessor?: Predecessor;
}

/** Everything about the window at one moment that does not depend on the clock. */
export interface ContextOverview extends Gauge {
  moment: Moment;
  inputs: AnalysisInputs;
  title: string;
  requests: readonly Request[];
  opening: OpeningSizes;
  /** Nothing has sized the start-up payload yet, so the size is only a floor. */
  isFloor: boolean;
  /** The client's own reading, in its own terms. */
  ownGauge: string | null;
  /** In prompt order; they add up to `tokens`. */
  entries: readonly Entry[];
  categories: CategorySize[];
}

export function describeContext(session: Session, inputs: AnalysisInputs, at?: Request): ContextOverview {
  const moment = at ? session.at(at) : presentMoment(session, inputs.policy, inputs.predecessor);
  const requests = session.requests.slice(0, at ? at.index + 1 : undefined);
  const gauge = readGauge(moment, sizesOf(moment), requests, inputs);
  const measuredBy = gauge.isMeasured ? moment.request : null;
  const sent = withStartupFiles(windowEntries(moment.window), inputs.startupFiles);
  const entries = measuredBy ? sent : [...sent, ...moment.pending];
  return {
    ...gauge,
    moment,
    inputs,
    requests,
    title: session.title,
    opening: openingSizes(requests[0]),
    isFloor: !moment.latest && !moment.window.preamble.length,
    ownGauge: (measuredBy && inputs.policy.ownGauge?.(measuredBy, moment.evidence.setup)) || null,
    entries,
    categories: categorySizes(entries, measuredBy),
  };
}
