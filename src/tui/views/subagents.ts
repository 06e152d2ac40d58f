import { isRunning } from '../../analysis/subagent.ts';
import { viewedOverview } from '../../live/selectors.ts';
import type { State } from '../../live/store.ts';
import { subagentsFeed } from '../../live/subagents-feed.ts';
import type { Subagent } from '../../reading/subagents.ts';
import { drawMissingSubagents, drawSubagentTotals, subagentColumns } from '../../render/panels/subagents.ts';
import { muted } from '../../render/primitives/line.ts';
import { drawTable } from '../../render/primitives/table.ts';
import { createFlatList } from '../list.ts';
import type { View } from '../view.ts';

const startedSoFar = (state: State) =>
  (state.subagents ?? []).filter((row) => state.cursor === null || row.startedAt <= (viewedOverview(state)?.now ?? 0));

const list = createFlatList<Subagent>({
  id: 'subagents',
  keyOf: (row) => `${row.key} ${row.inlineId}`,
  textOf: (row) => `${row.title} ${row.id} ${row.model}`,
  sorts: {
    Latest: (row) => row.startedAt + (isRunning(row, Date.now()) ? 1e13 : 0),
    Cost: (row) => row.usd,
    Peak: (row) => row.peakTokens,
    Used: (row) => row.usedTokens,
  },
  all: startedSoFar,
});

export const subagentsView: View = {
  id: 'subagents',
  title: 'Subagents',
  shortTitle: 'Subs',
  feed: subagentsFeed,
  draw(state, { width, height }) {
    const { rows, selected, sortedBy } = list.view(state);
    const missing = drawMissingSubagents(state.missingSubagents, width);
    if (missing.length && !startedSoFar(state).length) return missing;
    if (!rows.length)
      return [
        [
          muted(
            !state.subagents
              ? 'Looking for subagents…'
              : startedSoFar(state).length
                ? 'Nothing matches.'
                : 'This session has started no subagent.',
          ),
        ],
      ];
    return [
      drawSubagentTotals(rows, width),
      ...missing,
      ...drawTable(
        subagentColumns(state.now),
        rows,
        { width, height: height - 1 - missing.length },
        { selected, sortedBy },
      ),
    ];
  },
  bindings: [
    {
      keys: ['enter'],
      label: '⏎',
      help: 'Open the subagent as a session',
      hint: 'open',
      run(state, { commands }) {
        const { row } = list.view(state);
        return row && commands.open({ harnessId: state.shown?.harness.id ?? '', key: row.key, inlineId: row.inlineId });
      },
    },
    ...list.bindings,
  ],
};
