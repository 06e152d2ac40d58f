import type { SessionRef } from '../harnesses/harness.ts';
import { foldPresent } from '../harnesses/present-fold.ts';
import type { Invocation } from '../harnesses/subject.ts';
import { orElse } from '../io/files.ts';
import { describeContext } from '../session/context.ts';
import { type Gauge, type Rules, readGauge } from '../session/gauge.ts';
import type { Policy } from '../session/policy.ts';
import { sizeRewoundTo } from '../session/present.ts';
import { remember } from '../session/remember.ts';
import { hasPromptOfSize } from './calls.ts';
import type { IndexEntry } from './entry.ts';

/** The rules in force for each of many sessions, with the clients' files read once. */
export function rulesReader({
  environment,
  preferences,
}: Invocation): (session: SessionRef, entry: IndexEntry) => Rules {
  const policiesOf = remember((harness: SessionRef['harness']) => harness.policies(environment));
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

/** Null for an entry without sizes. */
export function gaugeOf({ harness, key }: SessionRef, entry: IndexEntry, rules: Rules): Gauge | null {
  if (mayBeRewound(entry, rules.policy))
    return orElse(() => describeContext(foldPresent(harness.sourceOf(key), [harness]).session, rules), null);
  return entry.sizes && readGauge(entry.standing, entry.sizes, [], rules);
}
