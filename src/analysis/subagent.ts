import { sumTokens } from '../session/ledger/entries.ts';
import type { Session } from '../session/session.ts';
import { LONGEST_SILENCE_MS } from './activity.ts';
import type { AnalysisInputs } from './context.ts';
import { type Bill, billFor, callsOf } from './cost/bill.ts';
import { type Zones, zonesFor } from './zones.ts';

export interface SubagentSummary extends Zones, Bill {
  id: string;
  title: string;
  model: string;
  startedAt: number;
  lastActive: number;
  /** Its last reply called no tool. */
  hasAnswered: boolean;
  requests: number;
  window: number;
  peakTokens: number;
  ttlSeconds: number | null;
  /** All that its work added to its own window, which the main one was spared. */
  usedTokens: number;
  /** Its final answer; null until it has given one. */
  returnedTokens: number | null;
}

const fingerprintsOf = (session: Session) => new Set(session.requests.map(({ fingerprint }) => fingerprint));

/** Null before its first request. Those that it replays from its parent are not its own. */
export function summariseSubagent(
  session: Session,
  parent: Session,
  inputs: AnalysisInputs,
  title = session.title,
): SubagentSummary | null {
  const { policy, preferences } = inputs;
  const parents = fingerprintsOf(parent);
  const requests = session.requests.filter(({ isReplayed, fingerprint }) => !isReplayed && !parents.has(fingerprint));
  const [first, last] = [requests[0], requests.at(-1)];
  if (!first || !last) return null;
  const own = preferences(last.model);
  const { evidence, pending: reply } = session.at(last);
  const { window, modelWindow } = policy.limits(evidence, own.window);
  const answer = reply.filter(({ item }) => item.category === 'replies' || item.action?.kind === 'answer');
  const hasAnswered = answer.length > 0 && reply.every(({ item }) => !item.action || item.action.kind === 'answer');
  const growth = requests.reduce(
    (sum, { contextTokens, previous }) => sum + Math.max(0, contextTokens - (previous?.contextTokens ?? contextTokens)),
    0,
  );
  return {
    ...zonesFor(modelWindow, own),
    ...billFor(callsOf(requests), inputs),
    id: session.id,
    title,
    model: last.model,
    startedAt: first.sentAt,
    lastActive: last.answeredAt,
    hasAnswered,
    requests: requests.length,
    window,
    peakTokens: requests.reduce((peak, request) => Math.max(peak, request.contextTokens), 0),
    ttlSeconds: last.ttlSeconds,
    usedTokens: growth + sumTokens(reply),
    returnedTokens: hasAnswered ? sumTokens(answer) : null,
  };
}

export const isRunning = (subagent: SubagentSummary, now: number): boolean =>
  !subagent.hasAnswered && now - subagent.lastActive < LONGEST_SILENCE_MS;
