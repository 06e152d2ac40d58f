import type { Policy } from '../analysis/policy.ts';
import { environmentOf } from '../harnesses/accounts.ts';
import type { Harness } from '../harnesses/harness.ts';
import type { Environment } from '../platform/environment.ts';
import { FileCensus } from '../platform/file-census.ts';
import type { LoadedSession } from '../reading/loaded-session.ts';
import { type LimitReading, thinned } from '../session/limit-readings.ts';
import { SessionIndex } from './index/session-index.ts';

/** What is known of one account's plan limits, the oldest first. */
export function readLimitReadings(
  harness: Harness,
  account: Environment,
  census = new FileCensus(),
  index = new SessionIndex(account),
): LimitReading[] {
  const { saved, recordedIn } = harness.limits ?? {};
  const recorded = (recordedIn?.(account, census) ?? []).flatMap(
    (key) => index.refreshNow({ harness, key })?.limitReadings ?? [],
  );
  return thinned([...(saved?.(account) ?? []), ...recorded]);
}

/** A transcript from another machine has only its own. */
export function limitReadingsFor(
  { harness, source, session }: LoadedSession,
  { isOwn }: Policy,
  environment: Environment,
): LimitReading[] {
  const account = isOwn ? readLimitReadings(harness, environmentOf(harness, environment, source.key)) : [];
  return thinned([...account, ...session.limitReadings]);
}
