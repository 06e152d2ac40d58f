import type { Zones } from '../../analysis/zones.ts';
import type { Category } from '../../session/categories.ts';
import { apportion } from '../../session/ledger/entries.ts';
import { type Line, muted, type Span, styled } from '../primitives/line.ts';
import { categoryMark } from './grid.ts';

/** The dumb zone starts at this share of the bar, so that sessions on different models can be compared at a glance. */
const DUMB_AT = 0.8;

/** A session's size by category, with a tick where each of its own zones begins. It is grey until its categories are known. */
export function zoneBar(
  figures: Zones & { tokens: number },
  categories: readonly { id: Category; tokens: number }[] | undefined,
  width: number,
  hasLetters: boolean,
): Line {
  const { tokens, fadingFrom, dumbFrom } = figures;
  const cells = width - 2;
  const span = Math.max(tokens, dumbFrom / DUMB_AT);
  const cellAt = (amount: number) => Math.round((amount / span) * cells);
  const used = Math.max(tokens ? 1 : 0, cellAt(tokens));
  const counts = apportion(
    used,
    (categories ?? []).map((category) => category.tokens),
  );
  const filled = categories
    ? categories.flatMap(({ id }, index) => Array<Span>(counts[index] ?? 0).fill(categoryMark(id, hasLetters)))
    : Array<Span>(used).fill(muted('■'));
  const bar = Array.from({ length: cells }, (_, cell) => filled[cell] ?? styled('faint', '·'));
  return bar
    .toSpliced(cellAt(dumbFrom), 0, styled('danger', '│'))
    .toSpliced(cellAt(fadingFrom), 0, styled('warning', '│'));
}
