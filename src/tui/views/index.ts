import type { State } from '../../live/store.ts';
import type { View } from '../view.ts';
import { cacheView } from './cache.ts';
import { configView } from './config.ts';
import { contextView } from './context.ts';
import { insightsView } from './insights.ts';
import { itemsView } from './items.ts';
import { sessionsView } from './sessions.ts';
import { subagentsView } from './subagents.ts';
import { timelineView } from './timeline.ts';

/** In the order of their number keys. */
export const VIEWS: readonly View[] = [
  contextView,
  itemsView,
  timelineView,
  cacheView,
  configView,
  sessionsView,
  subagentsView,
  insightsView,
];

export const viewOf = (state: State): View => VIEWS.find((view) => view.id === state.view) ?? contextView;
