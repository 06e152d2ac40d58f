import { describeContext } from '../analysis/context.ts';
import { type Gauge, type Rules, readGauge } from '../analysis/gauge.ts';
import type { Policy } from '../analysis/policy.ts';
import { sizeRewoundTo } from '../analysis/present.ts';
import { memoize } from '../collections/memoize.ts';
import type { Harness, SessionRef } from '../harnesses/harness.ts';
import { orElse } from '../platform/files.ts';
import type { Invocation } from '../reading/invocation.ts';
import { foldPresent } from '../reading/present-fold.ts';
import { hasPromptOfSize } from './index/calls.ts';
import type { IndexEntry } from './index/entry.ts';

/** The rules in force for each of many sessions, with the clients' files read once. */
export function rulesReader({
  environment,
  preferences,
}: Invocation): (session: SessionRef, entry: Pick<IndexEntry, 'identity'>) => Rules {
  const policiesOf = memoize((harness: SessionRef['harness']) => harness.policies(environment));
  return ({ harness, key }, { identity: { id, cwd } }) => ({
    preferences,
    policy: policiesOf(harness)({ id, key, cwd }),
  });
}

/** The client has told of an earlier request's size. Only the fold knows that request's reply. */
export function mayBeRewound({ standing, calls }: IndexEntry, policy: Policy): boolean {
  const tokens = sizeRewoundTo(standing, policy);
  return tokens !== null && hasPromptOfSize(calls, tokens);
}

const foldOf = memoize((entry: IndexEntry) =>
  memoize((harness: Harness) => foldPresent(harness.sourceOf(entry.key), [harness]).session),
);

/** Null for an entry without sizes. */
export function gaugeOf({ harness }: SessionRef, entry: IndexEntry, rules: Rules): Gauge | null {
  if (mayBeRewound(entry, rules.policy)) return orElse(() => describeContext(foldOf(entry)(harness), rules), null);
  return entry.sizes && readGauge(entry.standing, entry.sizes, [], rules);
}
