import { HEAVY_KINDS, type Heavy, type Recommendation } from '../../analysis/insights/insights.ts';
import { USUAL_DAYS } from '../../catalogue/insights/read-insights.ts';
import { largestFirst } from '../../collections/sums.ts';
import { demoInsights } from '../../demo/insights.ts';
import { insightsFeed } from '../../live/insights-feed.ts';
import type { State } from '../../live/store.ts';
import { drawHeavySessions, drawInsightsView, type SessionCost } from '../../render/panels/insights-view.ts';
import { drawProgress } from '../../render/panels/waiting.ts';
import { strong } from '../../render/primitives/line.ts';
import { changeList, createList, matcher, type Sorts, sortRows } from '../list.ts';
import type { View } from '../view.ts';

type Row = Recommendation | Heavy | SessionCost;
const isAction = (row: Row | undefined): row is Recommendation => row !== undefined && 'how' in row;
const isHeavy = (row: Row | undefined): row is Heavy => row !== undefined && 'kind' in row;

const SORTS: Sorts<Heavy> = {
  Cost: (heavy) => heavy.usd,
  Tokens: (heavy) => heavy.tokens,
  Sessions: (heavy) => heavy.sessions.size,
  Kind: (heavy) => -HEAVY_KINDS.indexOf(heavy.kind),
};
const PERIOD_DAYS = [30, 7, 1, 90];

const insightsOf = ({ isDemo, insights }: State) =>
  isDemo ? demoInsights() : typeof insights === 'number' ? null : insights;
const keyOf = (row: Row) =>
  isAction(row) ? `${row.id} ${row.harnessId} ${row.project}` : isHeavy(row) ? `${row.kind} ${row.label}` : row[0].key;

const list = createList<Row>({
  id: 'insights',
  keyOf,
  sorts: SORTS,
  rows(state, filter, sortedBy) {
    if (state.openHeavy) return largestFirst(state.openHeavy.sessions);
    const { actions = [], heaviest = [] } = insightsOf(state) ?? {};
    const matches = matcher(filter);
    return [
      ...actions.filter(({ id, title }) => matches(`${id} ${title}`)),
      ...sortRows(
        heaviest.filter(({ kind, label }) => matches(`${kind} ${label}`)),
        SORTS[sortedBy],
      ),
    ];
  },
});

export const insightsView: View = {
  id: 'insights',
  title: 'Insights',
  standsAlone: true,
  feed: insightsFeed,
  draw(state, size) {
    const insights = insightsOf(state);
    if (!insights)
      return [[strong('Reading your sessions')], drawProgress(Number(state.insights), Math.min(size.width, 60))];
    const { rows, selected, sortedBy } = list.view(state);
    if (state.openHeavy) return drawHeavySessions(state.openHeavy, rows as SessionCost[], size, selected);
    return drawInsightsView(insights, size, {
      actions: rows.filter(isAction),
      heaviest: rows.filter(isHeavy),
      selected,
      sortedBy,
    });
  },
  bindings: [
    {
      keys: ['enter'],
      label: '⏎',
      help: 'List the sessions behind a row, or open one',
      hint: 'open',
      when: (state) =>
        list.view(state).row !== undefined && !isAction(list.view(state).row) && !(state.isDemo && state.openHeavy),
      run(state, { commands }) {
        const { row } = list.view(state);
        if (isHeavy(row)) return { openHeavy: row };
        return Array.isArray(row) ? commands.open({ harnessId: row[0].harnessId, key: row[0].key }) : undefined;
      },
    },
    {
      keys: ['escape'],
      label: 'esc',
      help: 'Back to the insights',
      hint: 'back',
      when: (state) => state.openHeavy !== null,
      run: (state) => ({
        openHeavy: null,
        ...changeList(state, 'insights', { selectedKey: state.openHeavy && keyOf(state.openHeavy) }),
      }),
    },
    {
      keys: ['y'],
      label: 'y',
      help: 'Copy the change',
      hint: 'copy',
      when: (state) => isAction(list.view(state).row),
      run: (state, { commands }) => {
        const { copied, how } = list.view(state).row as Recommendation;
        return commands.copy(copied ?? how);
      },
    },
    {
      keys: ['p'],
      label: 'p',
      help: `Another period: ${PERIOD_DAYS.join(', ')} days`,
      hint: 'period',
      when: (state) => !state.isDemo && !state.openHeavy,
      run: ({ insightDays }) => ({
        insights: 0,
        insightDays: PERIOD_DAYS[PERIOD_DAYS.indexOf(insightDays) + 1] ?? USUAL_DAYS,
      }),
    },
    ...list.bindings,
  ],
};
