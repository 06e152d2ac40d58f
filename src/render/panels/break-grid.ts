import type { LocatedMiss } from '../../analysis/cache/located-misses.ts';
import { windowEntries } from '../../session/ledger/window-state.ts';
import { formatTokens } from '../../text/format.ts';
import { heading, type Line, muted, type Size, styled } from '../primitives/line.ts';
import { categoryMark } from './grid.ts';
import { dealCells } from './grid-cells.ts';

/** A missed request's prompt in the order in which it was sent: dim where it was read, in colour where it was sent again. */
export function drawBreakGrid({ request, brokeAt }: LocatedMiss, { width, height }: Size, hasLetters: boolean): Line[] {
  const columns = Math.max(1, Math.floor(width / 2));
  const count = columns * Math.max(1, height - 1);
  const cells = dealCells(windowEntries(request.context), count, () => true);
  const read = Math.min(count - 1, Math.round((brokeAt.tokens / request.contextTokens) * count));
  const spans = cells.map(
    ({ category }, index): Line => [
      index === read ? styled('danger', '▌') : ' ',
      index < read ? styled('faint', '▪') : categoryMark(category, hasLetters),
    ],
  );
  const key = [
    styled('faint', '▪'),
    muted(` ${formatTokens(brokeAt.tokens)} from the cache `),
    styled('danger', '▌'),
    muted('the rest sent again'),
  ];
  return [
    heading(`Request ${request.index + 1}`, width, [muted('in order: '), ...key], key, []),
    ...Array.from({ length: height - 1 }, (_, row) => spans.slice(row * columns, (row + 1) * columns).flat()),
  ];
}
