import type { Predecessor } from '../analysis/present.ts';
import type { Candidate, Harness, Survey } from '../harnesses/harness.ts';
import { FileCensus } from '../platform/file-census.ts';
import { realPath } from '../platform/files.ts';
import { Watcher } from '../platform/watcher.ts';
import {
  candidatesIn,
  chooseSession,
  type Following,
  otherLiveSessions,
  processOf,
  type Surveyed,
} from '../reading/choose-session.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { Transcript } from '../reading/transcript.ts';
import { tick } from './clock.ts';
import { SessionMonitor } from './session-monitor.ts';
import { type Feed, noFeed, type SessionAddress, type State, type Store, update } from './store.ts';

const TICK_MS = 1000;
const TICKS_PER_SURVEY = 5;
/** The board is on screen, and does its own looking. */
const TICKS_PER_UNSEEN_SURVEY = 20;
/** Clients write a burst of lines at once; one read serves them all. */
const READ_DELAY_MS = 8;
const SURVEY_DELAY_MS = 120;

function predecessorOf({ shown }: State): Predecessor | undefined {
  if (!shown?.context.requests.length) return shown?.context.inputs.predecessor;
  return {
    setup: shown.context.moment.evidence.setup,
    openingTokens: shown.context.opening.openingTokens,
  };
}

const watchedIn = ({ folders, alsoWatched = [] }: Survey) => [...folders, ...alsoWatched];

/** Follows a named session, or else this folder's, moving on as `chooseSession` says. */
export class Follower implements Feed {
  readonly #store: Store;
  readonly #invocation: Invocation;
  readonly #isPinned: boolean;
  readonly #watcher = new Watcher((folder, path) => this.#onHint(folder, path));
  readonly #census = new FileCensus();
  readonly #ticker = setInterval(() => this.#onTick(), TICK_MS);
  readonly #surveys = new Map<Harness, Survey>();
  readonly #delayed = new Map<string, NodeJS.Timeout>();
  /** Sessions that it moved on from by itself, which are not "another session". */
  readonly #left = new Set<string>();
  #monitor: SessionMonitor | null = null;
  #following: Following | null = null;
  #others: Candidate[] = [];
  #ticks = 0;

  constructor(store: Store, invocation: Invocation, pinned?: Transcript | SessionAddress) {
    this.#store = store;
    this.#invocation = invocation;
    this.#isPinned = pinned !== undefined;
    store.setState(noFeed());
    if (pinned) this.#attach(pinned);
    this.#survey();
  }

  /** Switches to the folder's next live session. */
  followNext(): void {
    const key = this.#monitor?.transcript.source.key ?? '';
    const others = this.#others.toSorted((a, b) => (a.key < b.key ? -1 : 1));
    const next = others.find((other) => other.key > key) ?? others[0];
    if (!next || !this.#following) return;
    this.#following = { ...this.#following, key: next.key, processKey: processOf(next)?.key ?? null };
    this.#attach(next);
    this.#survey();
  }

  stop(): void {
    clearInterval(this.#ticker);
    for (const timer of this.#delayed.values()) clearTimeout(timer);
    this.#watcher.close();
    this.#monitor?.stop();
  }

  #attach(source: Transcript | SessionAddress, predecessor?: Predecessor): void {
    this.#monitor?.stop();
    this.#monitor = new SessionMonitor(this.#store, this.#invocation, source, predecessor);
    this.#monitor.read();
  }

  #onHint(folder: string, path: string): void {
    this.#soon('read', READ_DELAY_MS, () => this.#monitor?.read());
    // That the followed session has grown is no reason to look for another.
    if (this.#monitor?.transcript.source.watched.includes(path)) return;
    this.#census.hint(path);
    for (const [harness, survey] of this.#surveys) {
      if (watchedIn(survey).includes(folder)) this.#soon(harness.id, SURVEY_DELAY_MS, () => this.#survey([harness]));
    }
  }

  #soon(name: string, delay: number, work: () => void): void {
    if (this.#delayed.has(name)) return;
    const run = () => {
      this.#delayed.delete(name);
      work();
    };
    this.#delayed.set(name, setTimeout(run, delay));
  }

  #onTick(): void {
    const { shown, view } = this.#store.getState();
    const every = view === 'sessions' ? TICKS_PER_UNSEEN_SURVEY : shown ? TICKS_PER_SURVEY : 1;
    if (++this.#ticks % every === 0) this.#survey();
    else this.#monitor?.read();
    tick(this.#store, Date.now());
  }

  #survey(harnesses = this.#invocation.harnesses): void {
    // If it has woken from a long rest, it must not be taken for ended.
    if (this.#following) this.#census.hint(this.#following.key);
    for (const harness of harnesses)
      this.#surveys.set(harness, harness.survey(this.#invocation.environment, this.#census));
    const surveys = [...this.#surveys.values()];
    const candidates = [...this.#surveys].flatMap(([harness, survey]) => candidatesIn(harness, survey));
    const folders = surveys.flatMap((survey) => survey.folders);
    const own = this.#isPinned ? this.#findPinned(candidates) : this.#follow(candidates);
    const key = this.#monitor?.transcript.source.key;
    this.#watcher.watch([...(this.#monitor?.transcript.source.watched ?? []), ...surveys.flatMap(watchedIn)]);
    if (!key) {
      if (this.#store.getState().waiting.places.join() !== folders.join()) {
        this.#store.setState({ waiting: { reason: 'searching', places: folders, progress: 0 } });
      }
      return;
    }
    this.#monitor?.read();
    const process = processOf(own);
    const hasEnded =
      own?.process === 'ended' ||
      Boolean(this.#following?.processKey) ||
      (this.#isPinned && this.#store.getState().client !== null);
    this.#others = this.#isPinned ? [] : otherLiveSessions(candidates, key, this.#left, Date.now());
    const [client, earlier] = [process ?? (hasEnded ? ('ended' as const) : null), this.#store.getState().client];
    const isSame = JSON.stringify(client) === JSON.stringify(earlier);
    update(this.#store, { otherSessions: this.#others.length, ...(!isSame && { client, now: Date.now() }) });
  }

  #findPinned(candidates: readonly Candidate[]): Candidate | undefined {
    const key = realPath(this.#monitor?.transcript.source.key ?? '');
    return candidates.find((candidate) => candidate.process && realPath(candidate.key) === key);
  }

  #follow(candidates: readonly Surveyed[]): Candidate | undefined {
    const earlier = this.#following;
    const chosen = chooseSession(candidates, earlier);
    if (!chosen) return undefined;
    const isSame = chosen.key === earlier?.key;
    // A new file may show that it is a continuation only with its next lines, so it stays new for a moment.
    const isEstablished = (candidate: Candidate) =>
      !isSame || earlier.knownKeys.has(candidate.key) || Date.now() - candidate.modifiedAt > 30_000;
    const knownKeys = new Set(candidates.filter(isEstablished).map((candidate) => candidate.key));
    this.#following = {
      key: chosen.key,
      processKey: processOf(chosen)?.key ?? (isSame ? earlier.processKey : null),
      knownKeys,
    };
    if (!isSame) {
      if (earlier) this.#left.add(earlier.key);
      const isContinuation = earlier?.processKey
        ? earlier.processKey === processOf(chosen)?.key
        : chosen.isContinuation();
      this.#attach(chosen, isContinuation ? predecessorOf(this.#store.getState()) : undefined);
    }
    return chosen;
  }
}
