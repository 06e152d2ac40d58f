import { type LocatedMiss, locatedMisses } from '../../analysis/cache/located-misses.ts';
import { CAUSES } from '../../analysis/cache/misses.ts';
import { configFeed } from '../../live/config-feed.ts';
import { viewedOverview } from '../../live/selectors.ts';
import { drawCacheView } from '../../render/panels/cache-view.ts';
import { ADVICE_BINDINGS, adviceLines } from '../advice-lines.ts';
import { changeLines } from '../config-changes.ts';
import { createFlatList } from '../list.ts';
import { QUIET_REPLAY_BINDINGS, seek } from '../replay.ts';
import type { View } from '../view.ts';

const list = createFlatList<LocatedMiss>({
  id: 'cache',
  keyOf: (miss) => miss.request.id,
  textOf: (miss) => `${miss.cause} ${CAUSES[miss.cause].name} ${miss.detail} ${miss.brokeAt.label}`,
  sorts: { When: (miss) => miss.request.index, Cost: (miss) => miss.extraUsd ?? 0, Tokens: (miss) => miss.lostTokens },
  all(state) {
    const overview = viewedOverview(state);
    return overview ? locatedMisses(overview.context) : [];
  },
});

export const cacheView: View = {
  id: 'cache',
  title: 'Cache',
  feed: configFeed,
  draw(state, size) {
    const overview = viewedOverview(state);
    if (!overview) return [];
    const { rows, selected, sortedBy } = list.view(state);
    return drawCacheView(overview, size, {
      misses: rows,
      selected,
      sortedBy,
      hasLetters: state.hasLetters,
      pending: changeLines(state, size.width),
      advice: adviceLines(state, size),
    });
  },
  bindings: [
    ...ADVICE_BINDINGS,
    ...list.bindings,
    {
      keys: ['enter'],
      label: '⏎',
      help: 'Show the miss in the Timeline',
      hint: 'timeline',
      when: (state) => list.view(state).row !== undefined,
      run: (state) => ({ view: 'timeline', ...seek(state, list.view(state).row?.request.index ?? 0) }),
    },
    ...QUIET_REPLAY_BINDINGS,
  ],
};
