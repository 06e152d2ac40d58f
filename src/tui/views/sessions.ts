import type { SessionRow } from '../../catalogue/session-rows.ts';
import { sessionsFeed } from '../../live/sessions-feed.ts';
import { resolveModel } from '../../models/resolve.ts';
import { projectName } from '../../render/panels/header.ts';
import { sessionColumns } from '../../render/panels/sessions.ts';
import { joinFitting, muted, strong, styled } from '../../render/primitives/line.ts';
import { drawTable } from '../../render/primitives/table.ts';
import { plural } from '../../text/format.ts';
import { createList, matcher, type Sorts, sortRows } from '../list.ts';
import type { View } from '../view.ts';

const SORTS: Sorts<SessionRow> = {
  Active: (row) => row.lastActive,
  Size: (row) => row.figures?.tokens ?? 0,
  Fill: ({ figures }) => (figures ? figures.tokens / figures.window : 0),
  Project: (row) => projectName(row.cwd).toLowerCase(),
};

const list = createList<SessionRow>({
  id: 'sessions',
  keyOf: (row) => row.key,
  sorts: SORTS,
  rows({ sessions }, filter, sortedBy) {
    const matches = matcher(filter);
    const wanted = (sessions?.rows ?? []).filter(
      (row) =>
        !filter ||
        matches(
          `${row.cwd} ${row.id} ${row.harness.name} ${row.figures?.model} ${resolveModel(row.figures?.model ?? '').name} ${row.title()}`,
        ),
    );
    const sorted = sortRows(wanted, SORTS[sortedBy]);
    return sortedBy === 'Active' ? sortRows(sorted, (row) => Number(sessions?.running.has(row.id))) : sorted;
  },
});

export const sessionsView: View = {
  id: 'sessions',
  title: 'Sessions',
  standsAlone: true,
  feed: sessionsFeed,
  draw(state, { width, height }) {
    const { sessions, now } = state;
    if (!sessions) return [[muted('Looking for sessions…')]];
    const { rows, selected, sortedBy } = list.view(state);
    const running = sessions.rows.filter((row) => sessions.running.has(row.id)).length;
    const summary = joinFitting(width, [
      [
        strong(
          rows.length < sessions.rows.length
            ? `${rows.length} of ${sessions.rows.length}`
            : plural(rows.length, 'session'),
        ),
      ],
      running > 0 && [styled('good', `● ${running} running`)],
      sessions.waiting > 0 && [muted(`reading ${sessions.waiting} more`)],
      sessions.unreadable > 0 && [styled('warning', `${plural(sessions.unreadable, 'file')} could not be read`)],
    ]);
    return [
      summary,
      ...(rows.length
        ? drawTable(
            sessionColumns(sessions.running, now, false, width),
            rows,
            { width, height: height - 1 },
            { selected, sortedBy },
          )
        : []),
    ];
  },
  bindings: [
    {
      keys: ['enter'],
      label: '⏎',
      help: 'Open the session',
      hint: 'open',
      when: (state) => !state.isDemo,
      run(state, { commands }) {
        const { row } = list.view(state);
        return row?.key === state.shown?.source.key
          ? { view: 'context' }
          : row && commands.open({ harnessId: row.harness.id, key: row.key });
      },
    },
    ...list.bindings,
  ],
};
