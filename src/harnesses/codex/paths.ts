import { basename, dirname, join, resolve } from 'node:path';
import { groupBy } from '../../collections/group-by.ts';
import type { Environment } from '../../platform/environment.ts';
import { ancestorsOf, filesUnder, statIfAny } from '../../platform/files.ts';
import { compressedLines, isCompressed } from '../../sources/compressed-lines.ts';
import { jsonLines } from '../../sources/json-lines.ts';
import type { Source } from '../../sources/source.ts';

const STORES = ['sessions', 'archived_sessions'];

export const codexHome = ({ home, cwd, variables, dataFolder }: Environment): string =>
  dataFolder ?? (variables.CODEX_HOME ? resolve(cwd, variables.CODEX_HOME) : join(home, '.codex'));

export const isRollout = (name: string) => /^rollout-.*\.jsonl(\.zst)?$/.test(name);

export const rolloutsIn = (home: string, stores = STORES, onFault?: () => void): string[] =>
  stores.flatMap((store) => filesUnder(join(home, store), isRollout, 3, onFault));

/** `rollout-TIME-THREAD.jsonl`, or after a revert `rollout-TIME-THREAD_ROLLOUT.jsonl`. */
const idsInName = (path: string): string[] =>
  basename(path)
    .replace(/^rollout-(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?|\..*/g, '')
    .split('_');

export const threadIdOf = (path: string): string => idsInName(path)[0] ?? '';

function homeOf(path: string): string | undefined {
  const store = ancestorsOf(path)
    .slice(1, 5)
    .find((folder) => STORES.includes(basename(folder)));
  return store && dirname(store);
}

/** The rollouts that are kept with this one, wherever it was copied to. */
export function rolloutsNear(path: string): string[] {
  const home = homeOf(path);
  return home ? rolloutsIn(home) : filesUnder(dirname(path), isRollout, 0);
}

export const rolloutSource = (path: string): Source => (isCompressed(path) ? compressedLines : jsonLines)(path);

const LISTING_LASTS_MS = 5000;
let listing = { near: '', madeAt: 0, byId: new Map<string, string[]>() };

/** Those with this id in their name that are kept with `path`. A scan asks for each fork, so a listing is used again. */
export function rolloutsNamed(id: string, path: string): string[] {
  const near = homeOf(path) ?? dirname(path);
  if (
    listing.near !== near ||
    Date.now() - listing.madeAt > LISTING_LASTS_MS ||
    (statIfAny(path)?.ctimeMs ?? 0) >= listing.madeAt
  ) {
    const named = rolloutsNear(path).flatMap((other) => idsInName(other).map((own) => ({ own, other })));
    const byId = new Map(
      groupBy(named, ({ own }) => own).map(([own, group]) => [own, group.map(({ other }) => other)]),
    );
    listing = { near, madeAt: Date.now(), byId };
  }
  return (listing.byId.get(id) ?? []).filter((other) => other !== path);
}
