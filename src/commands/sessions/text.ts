import type { NewestRows } from '../../catalogue/newest-rows.ts';
import type { RunningSessions } from '../../reading/invocation.ts';
import { sessionColumns } from '../../render/panels/sessions.ts';
import type { Line } from '../../render/primitives/line.ts';
import { clip, prose } from '../../render/primitives/line.ts';
import { drawTable } from '../../render/primitives/table.ts';
import { plural } from '../../text/format.ts';
export interface SessionsPage extends NewestRows {
  running: RunningSessions;
  now: number;
  isHereOnly: boolean;
  stores: readonly string[];
}

export function sessionsLines(
  { rows, isCutShort, unreadable, running, now, isHereOnly, stores }: SessionsPage,
  width: number,
): Line[] {
  const notes = [
    !rows.length &&
      `No sessions ${isHereOnly ? 'of this project ' : ''}were found in ${stores.join(', ')}. The "folders" setting adds other places.`,
    isCutShort && `These are the newest ${rows.length}; --limit shows more.`,
    unreadable > 0 && `${plural(unreadable, 'file')} could not be read.`,
  ];
  const table = rows.length
    ? drawTable(sessionColumns(running, now, true, width), rows, { width, height: rows.length + 1 })
    : [];
  return [...table, ...prose(notes.filter(Boolean).join(' '), width)].map((line) => clip(line, width));
}
