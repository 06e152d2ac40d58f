import { memoize } from '../collections/memoize.ts';
import type { Environment } from '../platform/environment.ts';
import { liesIn } from '../platform/files.ts';
import type { Harness } from './harness.ts';

/** The usual account, and then one for each folder that the settings add. */
export const accountsOf = ({ id }: Harness, { folders, ...usual }: Environment): Environment[] => [
  usual,
  ...(folders?.[id] ?? []).map((dataFolder) => ({ ...usual, dataFolder })),
];

const holderOf = (accounts: Environment[], key: string) =>
  accounts.find(({ dataFolder }) => dataFolder && liesIn(dataFolder, key)) ?? (accounts[0] as Environment);

/** That of the account whose folder has this session, so that its own settings are read. */
export const environmentOf = (harness: Harness, environment: Environment, key: string): Environment =>
  holderOf(accountsOf(harness, environment), key);

/** A harness knows one data folder at a time. This makes it look in them all. */
export function acrossAccounts(harness: Harness): Harness {
  const inEach = <T>(environment: Environment, look: (account: Environment) => T[]) =>
    accountsOf(harness, environment).flatMap(look);
  return {
    ...harness,
    stores: (environment) => inEach(environment, harness.stores),
    list: (environment, onFault) => inEach(environment, (account) => harness.list(account, onFault)),
    faults: (environment) => inEach(environment, (account) => harness.faults?.(account) ?? []),
    findById: (environment, idStart) => inEach(environment, (account) => harness.findById(account, idStart)),
    running(environment) {
      const lists = inEach(environment, (account) => [harness.running?.(account) ?? null]);
      return lists.some(Boolean) ? lists.flatMap((list) => list ?? []) : null;
    },
    survey(environment, census) {
      const surveys = inEach(environment, (account) => [harness.survey(account, census)]);
      return {
        candidates: surveys.flatMap(({ candidates }) => candidates),
        folders: surveys.flatMap(({ folders }) => folders),
        alsoWatched: surveys.flatMap(({ alsoWatched = [] }) => alsoWatched),
      };
    },
    policies(environment) {
      const [accounts, policiesIn] = [accountsOf(harness, environment), memoize(harness.policies)];
      return (session) => policiesIn(holderOf(accounts, session.key))(session);
    },
  };
}
