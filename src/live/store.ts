import { createStore, type StoreApi } from 'zustand/vanilla';
import type { ClientStatus } from '../analysis/activity.ts';
import type { AdviceId } from '../analysis/advice/rules.ts';
import type { ContextOverview } from '../analysis/context.ts';
import type { Heavy, Insights } from '../analysis/insights/insights.ts';
import type { Preferences } from '../analysis/preferences.ts';
import type { Board } from '../catalogue/board.ts';
import { USUAL_DAYS } from '../catalogue/insights/read-insights.ts';
import type { ConfigChange } from '../config/changes.ts';
import type { ResolvedConfig } from '../config/config.ts';
import type { LoadedSession } from '../reading/loaded-session.ts';
import type { Subagent } from '../reading/subagents.ts';
import type { Waiting } from '../render/panels/waiting.ts';
import type { Category } from '../session/categories.ts';
import type { Call } from '../session/events.ts';
import type { LimitReading } from '../session/limit-readings.ts';

/** A session that has been read, ready to draw. */
export interface Shown extends LoadedSession {
  context: ContextOverview;
}

export interface ShownConfig {
  resolved: ResolvedConfig;
  preferences: Preferences;
  changes: ConfigChange[];
  lastUses?: ReadonlyMap<string, number> | null;
  cwd: string;
}

export interface SessionAddress {
  harnessId: string;
  key: string;
  /** A subagent that an early client kept inside its parent's file. */
  inlineId?: string;
}

export type ViewId = 'context' | 'items' | 'timeline' | 'cache' | 'config' | 'sessions' | 'subagents' | 'insights';

export interface ListState {
  selectedKey: string | null;
  sort: number;
  filter: string;
  /** The rows of a tree that the user has opened or closed. */
  toggled: ReadonlySet<string>;
}

export const NEW_LIST: ListState = { selectedKey: null, sort: 0, filter: '', toggled: new Set() };

export interface Preview {
  title: string;
  text: string;
  scroll: number;
}

/** What holds for one session only, and is dropped when another takes its place. */
export interface SessionViewState {
  /** The index of the request that the views show, or null for the present. */
  cursor: number | null;
  isPlaying: boolean;
  preview: Preview | null;
  // Each of these is null until its view has asked for it.
  config: ShownConfig | null;
  subagents: readonly Subagent[] | null;
  missingSubagents: number;
  /** Its subagents' calls and its side calls, where they lie in other files. Null until they have been read. */
  relatedCalls: readonly Call[] | null;
  /** Those of its account. */
  limitReadings: readonly LimitReading[];
  /** What was just copied. It is sure only if the system's own clipboard took it. */
  copied: { text: string; isSure: boolean } | null;
  snoozedUntil: Partial<Record<AdviceId, number>>;
}

export const NEW_SESSION_VIEW: SessionViewState = {
  cursor: null,
  isPlaying: false,
  preview: null,
  config: null,
  subagents: null,
  missingSubagents: 0,
  relatedCalls: null,
  limitReadings: [],
  copied: null,
  snoozedUntil: {},
};

/** What the feed knows: it is replaced whole when the feed changes. */
export interface FeedState extends SessionViewState {
  shown: Shown | null;
  /** Why there is nothing to show yet. */
  waiting: Waiting;
  /** What its client says. Null where the harness does not say whether it is running. */
  client: ClientStatus | 'ended' | null;
  otherSessions: number;
  /** What is wrong with the file, while the last figures stay up. */
  fault: string | null;
  isDemo: boolean;
  now: number;
}

export interface ViewState {
  selectedCategory: Category | null;
  isZoomed: boolean;
  isInPromptOrder: boolean;
  hasLetters: boolean;
  view: ViewId;
  lists: Partial<Record<ViewId, ListState>>;
  isFiltering: boolean;
  /** Null while the help is closed. */
  helpScroll: number | null;
  canGoBack: boolean;
  /** Null until the Sessions view has been opened. */
  board: Board | null;
  /** Null until the Insights view has been opened. A number is the share of the sessions that have been read. */
  insights: Insights | number | null;
  insightDays: number;
  /** The file, command or tool whose sessions are listed. */
  openHeavy: Heavy | null;
  /** The order of the running sessions, which holds for a moment after a key has moved the cursor. */
  heldOrder: { keys: readonly string[]; until: number } | null;
}

export type State = FeedState & ViewState;
export type Store = StoreApi<State>;

export const noFeed = (): FeedState => ({
  ...NEW_SESSION_VIEW,
  shown: null,
  waiting: { reason: 'searching', places: [], progress: 0 },
  client: null,
  otherSessions: 0,
  fault: null,
  isDemo: false,
  now: Date.now(),
});

export function createAppStore(view: Partial<ViewState> = {}): Store {
  return createStore<State>(() => ({
    ...noFeed(),
    selectedCategory: null,
    isZoomed: false,
    isInPromptOrder: false,
    hasLetters: false,
    view: 'context',
    lists: {},
    isFiltering: false,
    helpScroll: null,
    canGoBack: false,
    board: null,
    insights: null,
    insightDays: USUAL_DAYS,
    openHeavy: null,
    heldOrder: null,
    ...view,
  }));
}

/** Sets what differs, so that a look that found nothing new draws nothing. */
export function update(store: Store, changes: Partial<State>): void {
  const state = store.getState();
  if ((Object.keys(changes) as (keyof State)[]).some((key) => changes[key] !== state[key])) store.setState(changes);
}

/** Fills the store from outside React. */
export interface Feed {
  stop(): void;
}
