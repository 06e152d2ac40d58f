import type { Environment } from '../../platform/environment.ts';
import type { ColorDepth } from '../../render/primitives/theme.ts';

/** Node knows what each terminal can show. Whether colour is wanted at all is decided here. */
export function colorDepthOf(variables: Environment['variables'], isTerminal: boolean): ColorDepth {
  const { NO_COLOR, FORCE_COLOR, NODE_DISABLE_COLORS: _, ...terminal } = variables;
  const isWanted =
    FORCE_COLOR === undefined
      ? isTerminal && !NO_COLOR && terminal.TERM !== 'dumb'
      : FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
  if (!isWanted) return 1;
  if (FORCE_COLOR === '3') return 24;
  // Another program draws what is piped to it, and all of those know 256 colours.
  if (!process.stdout.isTTY) return 8;
  return Math.max(4, process.stdout.getColorDepth(terminal)) as ColorDepth;
}
