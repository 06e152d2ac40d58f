import { basename, dirname } from 'node:path';
import { memoizeByText, once } from '../collections/memoize.ts';
import { accountsOf } from '../harnesses/accounts.ts';
import type { FileCensus } from '../platform/file-census.ts';
import { isInside } from '../platform/files.ts';
import type { Invocation } from '../reading/invocation.ts';
import { toLabel, withoutControls } from '../text/plain-text.ts';
import type { Board, Plan, Spender } from './board.ts';
import { tallyHistory } from './history.ts';
import type { IndexEntry } from './index/entry.ts';
import type { SessionIndex } from './index/session-index.ts';
import { readLimitReadings } from './limit-readings.ts';
import { type Listed, storeFaults } from './listing.ts';
import { projectFinder } from './projects.ts';

const SPENDERS_LISTED = 3;

function spendersIn(entries: readonly [Listed, IndexEntry][], since: number, invocation: Invocation): Spender[] {
  const projectOf = projectFinder(invocation.environment);
  const recent = entries.filter(([{ stamp }]) => stamp.modifiedAt >= since);
  return tallyHistory(recent, since, invocation)
    .sessions.filter(({ tally }) => tally.costUsd > 0)
    .sort((a, b) => b.tally.costUsd - a.tally.costUsd)
    .slice(0, SPENDERS_LISTED)
    .map(({ cwd, title, tally }) => ({ project: projectOf(cwd), title: title(), usd: tally.costUsd }));
}

/** The limits of each account that has readings, and how to get them for a harness in use that has none. */
export function readPlans(
  sessions: readonly Listed[],
  index: SessionIndex,
  census: FileCensus,
  invocation: Invocation,
): Pick<Board, 'plans' | 'hints'> {
  const { harnesses, environment } = invocation;
  const [plans, hints]: [Plan[], string[]] = [[], storeFaults(invocation).map(withoutControls)];
  for (const harness of harnesses.filter((own) => own.limits && sessions.some((session) => session.harness === own))) {
    const accounts = accountsOf(harness, environment);
    const own = accounts.flatMap((account): Plan[] => {
      const readings = readLimitReadings(harness, account, census, index);
      const [store = ''] = harness.stores(account);
      const entries = once(() =>
        sessions.flatMap((session): [Listed, IndexEntry][] => {
          const entry = session.harness === harness && isInside(dirname(store), session.key) && index.get(session);
          return entry ? [[session, entry]] : [];
        }),
      );
      const spenders = memoizeByText((since) => spendersIn(entries(), Number(since), invocation));
      const name = account.dataFolder ? `${harness.name} ${toLabel(basename(account.dataFolder))}` : harness.name;
      return readings.length ? [{ id: store, name, readings, spendersSince: (time) => spenders(String(time)) }] : [];
    });
    plans.push(...own);
    if (!own.length && harness.limits?.hint) hints.push(harness.limits.hint(environment));
  }
  return { plans, hints };
}
