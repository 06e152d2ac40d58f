import { dirname, join, resolve } from 'node:path';
import { toLabel } from '../text/plain-text.ts';
import { ancestorsOf, isInside, namesIn, orElse, readText, realPath, statIfAny } from './files.ts';

/** The root of the checkout that a folder lies in, which may be a worktree. */
export const gitRootOf = (folder: string): string | undefined =>
  ancestorsOf(folder).find((above) => statIfAny(join(above, '.git')));

const textIn = (path: string) => (statIfAny(path)?.isFile() ? orElse(() => readText(path, 1).trim(), '') : '');

/** For a worktree, the checkout that it was made from. For any other folder, itself. */
export function mainCheckoutOf(root: string): string {
  const gitFolder = /^gitdir: (.*[\\/]\.git)[\\/]worktrees[\\/]/.exec(textIn(join(root, '.git')))?.[1];
  return gitFolder ? realPath(dirname(resolve(root, gitFolder))) : root;
}

/** The roots of the worktrees that git has on record for a main checkout. */
export function worktreesOf(root: string): string[] {
  const records = join(root, '.git', 'worktrees');
  return (statIfAny(records) ? namesIn(records) : []).flatMap((name) => {
    const link = textIn(join(records, name, 'gitdir'));
    return link ? realPath(dirname(resolve(records, name, link))) : [];
  });
}

/** The root of a folder's checkout, unless that holds the home folder: a repository of dotfiles is no project. */
export function checkoutOf(folder: string, home: string): string | undefined {
  const root = gitRootOf(folder);
  return root && !isInside(root, home) ? root : undefined;
}

/** The branch that is checked out in a folder now. Null outside a checkout, and where no branch is. */
export function branchIn(folder: string, home: string): string | null {
  const root = checkoutOf(folder, home);
  if (!root) return null;
  const link = /^gitdir: (.*)/.exec(textIn(join(root, '.git')))?.[1] ?? '.git';
  const branch = /^ref: refs\/heads\/(?!\.invalid$)(.*)/.exec(textIn(resolve(root, link, 'HEAD')))?.[1];
  return branch ? toLabel(branch) : null;
}
