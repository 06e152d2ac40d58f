import type { Situation } from '../analysis/advice/rules.ts';
import { describeContext } from '../analysis/context.ts';
import { openingSizes, type Rules, readGauge } from '../analysis/gauge.ts';
import { situationAt } from '../analysis/overview.ts';
import type { Preferences } from '../analysis/preferences.ts';
import { presentMoment } from '../analysis/present.ts';
import type { StatusInput } from '../harnesses/harness.ts';
import { cacheFolder, type Environment } from '../platform/environment.ts';
import { orElse } from '../platform/files.ts';
import { isOpenInClient } from '../reading/invocation.ts';
import { foldPresent } from '../reading/present-fold.ts';
import { Session } from '../session/session.ts';
import { mayBeRewound } from './entry-gauge.ts';
import { IndexFolder } from './index/index-folder.ts';
import { refreshIfReadable } from './index/refresh.ts';
import { openLog } from './index/scan.ts';

function byFold(input: StatusInput, rules: Rules, now: number, isOpen: () => boolean): Situation {
  const { harness, key } = input.session;
  const session = orElse(() => foldPresent(harness.sourceOf(key), [harness]).session, new Session());
  for (const event of input.eventsAfter(presentMoment(session, rules.policy))) session.apply(event);
  const context = describeContext(session, rules);
  return situationAt(context, context.opening, now, isOpen);
}

/** The session that a client has described: from the index, and from what the client knows beyond it. */
export function situationOf(
  input: StatusInput,
  environment: Environment,
  preferences: Preferences,
  now: number,
): Situation {
  const folder = new IndexFolder(cacheFolder(environment));
  const { entry, checkpoint } = refreshIfReadable(folder, input.session, 'opening') ?? {};
  const isOpen = () => isOpenInClient(input.session.harness, environment, entry?.identity.id);
  const rules = { preferences, policy: input.policyIn(entry?.identity.cwd ?? null) };
  if (!entry?.sizes || !checkpoint || mayBeRewound(entry, rules.policy)) return byFold(input, rules, now, isOpen);
  const events = input.eventsAfter(entry.standing);
  // With no request on record, these would change how all its items are sized.
  if (events.length && !entry.opening) return byFold(input, rules, now, isOpen);
  const log = openLog(checkpoint.log);
  let { sizes } = entry;
  for (const event of events) {
    log.apply(event);
    if (event.type === 'request')
      sizes = { windowTokens: event.request.contextTokens, keptPreambleTokens: 0, pendingTokens: 0 };
  }
  const gauge = readGauge(log.present(), sizes, log.state.requests, rules);
  return situationAt(gauge, entry.opening ?? openingSizes(undefined), now, isOpen);
}
