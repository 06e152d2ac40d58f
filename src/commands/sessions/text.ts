import type { FoundRows, RowQuery } from '../../catalogue/find-rows.ts';
import { sessionColumns } from '../../render/panels/sessions.ts';
import { clip, type Line, prose } from '../../render/primitives/line.ts';
import { drawTable } from '../../render/primitives/table.ts';
import { plural } from '../../text/format.ts';

const FIRST = { active: 'newest', cost: 'most expensive', size: 'largest' };

export function sessionsLines(
  { rows, isCutShort, unreadable }: FoundRows,
  { order, isHereOnly, isRunningOnly }: RowQuery,
  stores: readonly string[],
  now: number,
  width: number,
): Line[] {
  const notes = [
    !rows.length &&
      `No ${isRunningOnly ? 'running ' : ''}sessions ${isHereOnly ? 'of this project ' : ''}were found in ${stores.join(', ')}. The "folders" setting adds other places.`,
    isCutShort && `These are the ${FIRST[order]} ${rows.length}; --limit shows more.`,
    unreadable > 0 && `${plural(unreadable, 'file')} could not be read.`,
  ];
  const table = rows.length
    ? drawTable(sessionColumns(now, true, width, order === 'cost'), rows, { width, height: rows.length + 1 })
    : [];
  return [...table, ...prose(notes.filter(Boolean).join(' '), width)].map((line) => clip(line, width));
}
