import type { State } from '../live/store.ts';
import { TABLE_DATE } from '../models/table.ts';
import { termsIn } from '../render/glossary.ts';
import { twoColumns } from '../render/primitives/layout.ts';
import { heading, type Line, lineText, muted, prose, styled, wrap } from '../render/primitives/line.ts';
import type { Role } from '../render/primitives/theme.ts';
import { activeBindings } from './keymap.ts';

const TWO_COLUMNS_FROM_WIDTH = 100;

const NOTES = [
  'Totals are the usage that the provider reported. ~ marks an estimate.',
  `Dollars are API list prices of ${TABLE_DATE}, whatever your plan, unless the screen says otherwise.`,
  'The mouse selects tabs and rows. Hold Shift to select text.',
];

function pairs(title: Line, rows: readonly (readonly [string, string])[], role: Role, width: number): Line[] {
  const nameWidth = Math.max(0, ...rows.map(([name]) => name.length)) + 2;
  const lines = rows.flatMap(([name, text]): Line[] =>
    nameWidth > width / 3
      ? [[styled(role, name)], ...wrap(text, width - 2).map((line) => ['  ', line])]
      : wrap(text, width - nameWidth).map((line, index) => [styled(role, (index ? '' : name).padEnd(nameWidth)), line]),
  );
  return rows.length ? [title, ...lines, []] : [];
}

/** The keys of the open view, and the meaning of each term that is on its screen. */
export function helpLines(state: State, screen: readonly Line[], width: number): Line[] {
  const bindings = activeBindings({ ...state, helpScroll: null }).map(({ label, help }) => [label, help] as const);
  const terms = termsIn(screen.map(lineText).join('\n')).map(({ name, meaning }) => [name, meaning] as const);
  const keys = (own: number, ...note: Line[]) => pairs(heading('Keys', own, ...note), bindings, 'accent', own);
  const notes = (own: number) => NOTES.flatMap((note) => prose(note, own));
  const words = (size: { width: number }) =>
    pairs(heading('Words on this screen', size.width), terms, 'strong', size.width);
  return width >= TWO_COLUMNS_FROM_WIDTH && terms.length
    ? twoColumns(
        { width, height: Infinity },
        Math.round(width * 0.6),
        (size) => [...keys(size.width), ...notes(size.width)],
        words,
      )
    : [...keys(width, terms.length ? [muted('scroll down for the words')] : []), ...words({ width }), ...notes(width)];
}
