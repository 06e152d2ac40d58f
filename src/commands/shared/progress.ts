import { isatty } from 'node:tty';
import { drawProgress } from '../../render/panels/waiting.ts';
import { paint } from '../../render/primitives/paint.ts';
import type { Look } from '../../render/primitives/theme.ts';

const PROGRESS_EVERY_MS = 100;
const CLEAR_LINE = '\r\u001b[2K';

/** A bar on the terminal, once the work has taken long enough to need one. Called with 1, it goes. */
export function progressBar(look: Look): (share: number) => void {
  let shownAt = Date.now();
  let isShown = false;
  return (share) => {
    if (share >= 1 ? !isShown : Date.now() - shownAt < PROGRESS_EVERY_MS || !isatty(2)) return;
    [shownAt, isShown] = [Date.now(), share < 1];
    process.stderr.write(
      CLEAR_LINE + (isShown ? paint(drawProgress(share, Math.min(60, (process.stderr.columns || 80) - 1)), look) : ''),
    );
  };
}
