import { memoizeByText, once } from '../collections/memoize.ts';
import { FileCensus } from '../platform/file-census.ts';
import { isInside, realPath } from '../platform/files.ts';
import { checkoutOf, mainCheckoutOf, worktreesOf } from '../platform/repository.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { IndexEntry } from './index/entry.ts';

/**
 * Whether a session has worked in this project: in its repository or a worktree of it, or with no repository, in or
 * above the working folder. One that its client has filed under the project counts too.
 */
export function hereTest({
  harnesses,
  environment,
}: Invocation): (entry: Pick<IndexEntry, 'key' | 'identity'>) => boolean {
  const [here, home] = [realPath(environment.cwd), realPath(environment.home)];
  const root = checkoutOf(here, home);
  const main = root ? mainCheckoutOf(root) : null;
  const roots = main ? [main, ...worktreesOf(main), here] : [here];
  const isPlaceHere = (folder: string) =>
    roots.some((root) => isInside(root, folder)) || (!main && isInside(folder, here) && !isInside(folder, home));
  const isRecordedHere = memoizeByText((folder) => isPlaceHere(folder) || isPlaceHere(realPath(folder)));
  const isHere = (folder: string | null) => folder !== null && isRecordedHere(folder);
  const filedHere = once(() => {
    const candidates = harnesses.flatMap((harness) => harness.survey(environment, new FileCensus()).candidates);
    return new Set(candidates.filter(({ distance }) => distance === 0).map(({ key }) => key));
  });
  return ({ key, identity }) => isHere(identity.cwd) || isHere(identity.startedIn) || filedHere().has(key);
}
