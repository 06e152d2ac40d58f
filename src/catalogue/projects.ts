import { isAbsolute } from 'node:path';
import { memoizeByText } from '../collections/memoize.ts';
import type { Environment } from '../platform/environment.ts';
import { realPath } from '../platform/files.ts';
import { checkoutOf, mainCheckoutOf } from '../platform/repository.ts';
import { withoutControls } from '../text/plain-text.ts';

/** A client's own worktree lies inside its repository, which shows even once it has been removed. */
const CLIENT_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*/;

/** The way to a folder's project: the main checkout of its repository, or else the folder itself. */
export function projectFinder({ home }: Environment): (cwd: string | null) => string | null {
  const realHome = realPath(home);
  const projectOf = memoizeByText((cwd) => {
    const folder = cwd.replace(CLIENT_WORKTREE, '');
    // A path of another system would be taken as one inside the working folder.
    const root = isAbsolute(folder) && checkoutOf(realPath(folder), realHome);
    return root ? withoutControls(mainCheckoutOf(root)) : folder;
  });
  return (cwd) => (cwd ? projectOf(cwd) : null);
}
