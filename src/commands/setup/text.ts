import { groupBy } from '../../collections/group-by.ts';
import { type Line, prose, strong, styled } from '../../render/primitives/line.ts';
import { plural } from '../../text/format.ts';
import { homeRelative, withoutControls } from '../../text/plain-text.ts';
import type { Difference, Draft } from './draft.ts';

/** Only the values that change are shown, since the lines around them may hold keys. */
function sidesOf({ keys, from, to }: Difference): Line[] {
  const side = (role: 'danger' | 'good', sign: string, text: string | null): Line[] => {
    if (text === null) return [];
    const shown = keys.length
      ? `${keys.join('.')}: ${text.replace(/\s*\n\s*/g, ' ')}`
      : `the whole file, ${plural(text.trim().split('\n').length, 'line')}`;
    return [[styled(role, `${sign} ${withoutControls(shown)}`)]];
  };
  return [...side('danger', '-', from), ...side('good', '+', to)];
}

export const draftLines = ({ differences, notes }: Draft, home: string, width: number): Line[] => [
  ...groupBy(differences, ({ file }) => file).flatMap(([file, own]) => [
    [strong(homeRelative(file, home))],
    ...own.flatMap(sidesOf),
    [],
  ]),
  ...notes.flatMap((note) => prose(withoutControls(note), width)),
];
