import { activityOf, isRunningState } from '../analysis/activity.ts';
import type { Board, Card } from '../catalogue/board.ts';
import { readPlans } from '../catalogue/plans.ts';
import { projectFinder } from '../catalogue/projects.ts';
import { countUnreadable, type SessionRow } from '../catalogue/session-rows.ts';
import { SessionTable } from '../catalogue/session-table.ts';
import { accountsOf } from '../harnesses/accounts.ts';
import type { ClientProcess, Harness } from '../harnesses/harness.ts';
import { FileCensus } from '../platform/file-census.ts';
import { branchIn } from '../platform/repository.ts';
import { Watcher } from '../platform/watcher.ts';
import { type Invocation, type RunningSessions, runningSessions } from '../reading/invocation.ts';
import { clamp } from '../render/primitives/layout.ts';
import { RunningFolds } from './running-folds.ts';
import type { Feed, State, Store } from './store.ts';

/** For changes that no watcher tells of. */
const LOOK_EVERY_MS = 3000;
/** Clients write a burst of lines at once; one look serves them all. */
const HINT_DELAY_MS = 100;
const PROGRESS_EVERY_MS = 300;
/** All sessions are listed again after this many times as long as that took, within bounds. */
const LISTING_PAUSE = { factor: 400, least: 6000, most: 60_000 };
/** A client shows its first prompt in its list a moment before it writes the transcript. */
const LISTINGS_FOR_NEWCOMER = 3;

/** A client that has written nothing yet. */
function newcomerRow(harness: Harness, id: string, process: ClientProcess, { environment }: Invocation): SessionRow {
  const { cwd = null, startedAt } = process;
  return {
    id,
    key: id,
    harness,
    cwd,
    project: projectFinder(environment)(cwd),
    branch: cwd && branchIn(cwd, environment.home),
    activity: activityOf(process, null),
    title: () => '',
    startedAt,
    lastActive: startedAt,
    figures: null,
  };
}

/** Keeps the store's board up to date: the running sessions within a moment, and the others now and then. */
export class BoardFeed implements Feed {
  readonly #store: Store;
  readonly #invocation: Invocation;
  readonly #table: SessionTable;
  readonly #folds: RunningFolds;
  readonly #census = new FileCensus();
  readonly #control = new AbortController();
  readonly #watcher = new Watcher(() => this.#lookIn(HINT_DELAY_MS));
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Infinity;
  #isLooking = false;
  #isLookOwed = false;
  #running: RunningSessions = new Map();
  #signatures = { running: '', newcomers: '' };
  #listAt = 0;
  #listingsOwed = 0;
  #plans: Pick<Board, 'plans' | 'hints'> = { plans: [], hints: [] };
  #hasUnshownChanges = true;

  constructor(store: Store, invocation: Invocation) {
    [this.#store, this.#invocation] = [store, invocation];
    this.#table = new SessionTable(invocation);
    this.#folds = new RunningFolds(invocation, () => {
      this.#hasUnshownChanges = true;
      if (!this.#isLooking) this.#lookIn(0);
    });
    // After the frame that answers the key.
    this.#lookIn(1);
  }

  stop(): void {
    this.#control.abort();
    clearTimeout(this.#timer);
    this.#watcher.close();
    this.#folds.stop();
  }

  #lookIn(delay: number): void {
    if (this.#control.signal.aborted || performance.now() + delay >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + delay;
    this.#timer = setTimeout(async () => {
      this.#dueAt = Infinity;
      this.#isLookOwed = this.#isLooking;
      if (this.#isLooking) return;
      this.#isLooking = true;
      await this.#look();
      this.#isLooking = false;
      this.#lookIn(this.#isLookOwed ? 0 : LOOK_EVERY_MS);
    }, delay);
  }

  async #look(): Promise<void> {
    const [table, { signal }] = [this.#table, this.#control];
    const hasRunningChanged = this.#readRunning();
    const isListing = performance.now() >= this.#listAt || this.#listingsOwed-- > 0;
    const start = performance.now();
    const hasListingChanged = isListing && table.list();
    const { factor, least, most } = LISTING_PAUSE;
    if (isListing) this.#listAt = start + clamp((performance.now() - start) * factor, least, most);
    if (await table.refreshRunning(this.#running, hasRunningChanged || hasListingChanged, { signal }))
      this.#hasUnshownChanges = true;
    if (signal.aborted) return;
    this.#folds.follow(table.rows.filter(({ activity }) => isRunningState(activity)));
    if (hasListingChanged) await this.#readAll();
    if (signal.aborted) return;
    if (isListing) this.#readPlans(hasListingChanged);
    const { harnesses, environment } = this.#invocation;
    const registries = harnesses.flatMap((harness) =>
      accountsOf(harness, environment).flatMap((account) => harness.registryOf?.(account) ?? []),
    );
    this.#watcher.watch([...registries, ...this.#folds.watched]);
    if (this.#hasUnshownChanges) this.#publish(0);
  }

  #readRunning(): boolean {
    const earlier = this.#signatures;
    this.#running = runningSessions(this.#invocation);
    this.#signatures = {
      running: JSON.stringify([...this.#running.values()].map((processes) => [...processes])),
      newcomers: JSON.stringify(this.#newcomers().map(([, id, { state }]) => [id, state])),
    };
    if (this.#signatures.newcomers !== earlier.newcomers && this.#newcomers().length)
      this.#listingsOwed = LISTINGS_FOR_NEWCOMER;
    return this.#signatures.running !== earlier.running;
  }

  #newcomers(): [Harness, id: string, ClientProcess][] {
    const known = new Set(this.#table.rows.filter(({ activity }) => isRunningState(activity)).map(({ id }) => id));
    return this.#invocation.harnesses.flatMap((harness) =>
      [...(this.#running.get(harness.id) ?? [])].flatMap(([id, process]): [Harness, string, ClientProcess][] =>
        known.has(id) ? [] : [[harness, id, process]],
      ),
    );
  }

  async #readAll(): Promise<void> {
    const [table, { signal }] = [this.#table, this.#control];
    let shownAt = performance.now() - PROGRESS_EVERY_MS / 2;
    const onProgress = (_share: number, left: number) => {
      if (!left || performance.now() - shownAt < PROGRESS_EVERY_MS) return;
      table.rebuild(this.#running);
      this.#publish(left);
      shownAt = performance.now();
    };
    const isFirst = !this.#store.getState().board;
    await table.index.update(table.listing.sessions, 'sizes', { onProgress, signal });
    if (signal.aborted) return;
    table.rebuild(this.#running);
    this.#hasUnshownChanges = true;
    if (isFirst) table.index.sweep(table.listing);
  }

  #readPlans(hasListingChanged: boolean): void {
    const { listing, index } = this.#table;
    const found = readPlans(listing.sessions, index, this.#census, this.#invocation);
    if (!hasListingChanged && JSON.stringify(found) === JSON.stringify(this.#plans)) return;
    [this.#plans, this.#hasUnshownChanges] = [found, true];
  }

  #publish(unread: number): void {
    const { rows, listing, index } = this.#table;
    // Where the list gives no folder, it also has subagents, and nothing could be shown.
    const newcomers = this.#newcomers()
      .filter(([, , { cwd }]) => cwd)
      .map(([harness, id, process]) => newcomerRow(harness, id, process, this.#invocation));
    const cards = [...rows, ...newcomers].flatMap((row): Card[] =>
      isRunningState(row.activity) ? [{ row, activity: row.activity, context: this.#folds.contextOf(row.key) }] : [],
    );
    const others = rows.filter(({ activity }) => !isRunningState(activity));
    this.#hasUnshownChanges = false;
    this.#store.setState({
      board: { cards, rows: others, ...this.#plans, unread, unreadable: countUnreadable(listing, index) },
      ...(!this.#store.getState().isDemo && { now: Date.now() }),
    });
  }
}

/** Starts the board when its view is first opened. It goes on after that, so that its alerts do. */
export function keepBoard(store: Store, invocation: Invocation): () => void {
  let feed: BoardFeed | undefined;
  const start = ({ view, isDemo }: State) => {
    if (view === 'sessions' && !isDemo) feed ??= new BoardFeed(store, invocation);
  };
  start(store.getState());
  const unsubscribe = store.subscribe(start);
  return () => {
    unsubscribe();
    feed?.stop();
  };
}
