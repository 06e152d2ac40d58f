import { shownLimits, viewedOverview } from '../../live/selectors.ts';
import type { State } from '../../live/store.ts';
import { drawContextView } from '../../render/panels/context-view.ts';
import { legendOrder } from '../../render/panels/grid.ts';

import { drawLimitsLine } from '../../render/panels/limits.ts';
import { CATEGORY_NAMES } from '../../render/primitives/theme.ts';
import { ADVICE_BINDINGS, adviceLines } from '../advice-lines.ts';
import { changeList } from '../list.ts';
import { QUIET_REPLAY_BINDINGS } from '../replay.ts';
import type { View } from '../view.ts';

function moveSelection(state: State, step: number): Partial<State> {
  const context = viewedOverview(state)?.context;
  const order = [null, ...(context ? legendOrder(context).map((category) => category.id) : [])];
  return { selectedCategory: order.at((order.indexOf(state.selectedCategory) + step) % order.length) ?? null };
}

export const contextView: View = {
  id: 'context',
  title: 'Context',
  draw(state, size) {
    const overview = viewedOverview(state);
    if (!overview) return [];
    const { hasLetters, isZoomed, isInPromptOrder } = state;
    const limits = shownLimits(state);
    const selected = overview.context.categories.find((category) => category.id === state.selectedCategory)?.id;
    return drawContextView(overview, size, { hasLetters, isZoomed, isInPromptOrder, selected }, [
      ...(limits.length && size.height >= 11 ? [drawLimitsLine('Plan ', limits, state.now, size.width)] : []),
      ...adviceLines(state, size),
    ]);
  },
  bindings: [
    {
      keys: ['up', 'down', 'k', 'j'],
      label: '↑↓',
      help: 'Select a category (or j, k)',
      hint: 'select',
      run: (state, { key }) => moveSelection(state, key === 'up' || key === 'k' ? -1 : 1),
    },
    {
      keys: ['enter'],
      label: '⏎',
      help: 'Open the selected category in Items',
      hint: 'open',
      run: (state) => ({
        view: 'items',
        ...changeList(state, 'items', {
          filter: state.selectedCategory ? CATEGORY_NAMES[state.selectedCategory].name : '',
          selectedKey: null,
        }),
      }),
    },
    {
      keys: ['z'],
      label: 'z',
      help: 'Zoom the grid to the used part',
      hint: 'zoom',
      run: (state) => ({ isZoomed: !state.isZoomed }),
    },
    {
      keys: ['o'],
      label: 'o',
      help: 'Show the grid in prompt order, or by category',
      hint: 'order',
      run: (state) => ({ isInPromptOrder: !state.isInPromptOrder }),
    },
    ...ADVICE_BINDINGS,
    ...QUIET_REPLAY_BINDINGS,
    {
      keys: ['escape'],
      label: 'esc',
      help: 'Clear the selection',
      when: (state) => state.selectedCategory !== null,
      run: () => ({ selectedCategory: null }),
    },
  ],
};
