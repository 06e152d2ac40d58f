import { dirname } from 'node:path';
import { readLastUses } from '../catalogue/last-uses.ts';
import { isUsable, type ResolvedConfig } from '../config/config.ts';
import { demoConfig } from '../demo/config.ts';
import { ancestorsOf, stampOf, statIfAny } from '../platform/files.ts';
import { Watcher } from '../platform/watcher.ts';
import type { Invocation } from '../reading/invocation.ts';
import { changesFor, folderOf, isOnThisMachine, loadStamp, resolveFor } from './config-baselines.ts';
import type { Feed, Store } from './store.ts';

/** An editor's save is several events. */
const DEBOUNCE_MS = 40;
const BACKSTOP_MS = 2000;

/** Keeps the store's config up to date while a view shows it. */
class ConfigFeed implements Feed {
  readonly #store: Store;
  readonly #invocation: Invocation;
  readonly #watcher = new Watcher(() => this.#lookSoon());
  readonly #backstop = setInterval(() => this.#look(), BACKSTOP_MS);
  readonly #unsubscribe: () => void;
  #timer: NodeJS.Timeout | undefined;
  #sources: readonly string[] = [];
  #stamp: string | null = null;
  readonly #control = new AbortController();
  #lastUses: { harnessId: string; times?: ReadonlyMap<string, number> | null } | undefined;

  constructor(store: Store, invocation: Invocation) {
    this.#store = store;
    this.#invocation = invocation;
    this.#unsubscribe = store.subscribe((state, before) => state.shown !== before.shown && this.#lookSoon());
    // After the frame that answers the key.
    this.#lookSoon();
  }

  stop(): void {
    clearInterval(this.#backstop);
    clearTimeout(this.#timer);
    this.#unsubscribe();
    this.#watcher.close();
    this.#control.abort();
  }

  #lookSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#look();
    }, DEBOUNCE_MS);
  }

  /** After the table is on screen, since the first time this reads a month of sessions. */
  async #readLastUses({ harness: harnessId, entries }: ResolvedConfig): Promise<void> {
    const harness = this.#invocation.harnesses.find(({ id }) => id === harnessId);
    if (!harness || this.#lastUses?.harnessId === harnessId || !entries.some(isUsable)) return;
    this.#lastUses = { harnessId };
    const { signal } = this.#control;
    const times = await readLastUses(harness, this.#invocation, { signal });
    const { config } = this.#store.getState();
    if (signal.aborted || !config) return;
    this.#lastUses = { harnessId, times };
    this.#store.setState({ config: { ...config, lastUses: times } });
  }

  #look(): void {
    const state = this.#store.getState();
    const { shown, isDemo } = state;
    if (state.view === 'config' && state.config && !isDemo) void this.#readLastUses(state.config.resolved);
    const stamp = () =>
      `${shown?.source.key} ${shown?.context.model?.id} ${shown && loadStamp(shown)} ${stampOf(this.#sources)}`;
    if (state.config && stamp() === this.#stamp) return;
    const resolved = isDemo ? demoConfig() : resolveFor(shown, this.#invocation);
    this.#sources = resolved.sources;
    this.#stamp = stamp();
    const changes = shown && isOnThisMachine(state, this.#invocation) ? changesFor(shown, resolved) : [];
    this.#store.setState({
      config: {
        resolved,
        preferences: this.#invocation.preferences,
        changes,
        lastUses: this.#lastUses?.times,
        cwd: isDemo ? (shown?.session.cwd ?? '') : folderOf(shown, this.#invocation),
      },
    });
    this.#lookSoon();
    // A file that is replaced or does not exist yet can be seen only from the nearest folder that does.
    const nearest = [...new Set(resolved.sources.map(dirname))].map(
      (folder) => ancestorsOf(folder).find(statIfAny) ?? folder,
    );
    this.#watcher.watch([
      ...new Set([...nearest, ...resolved.sources.filter((path) => statIfAny(path)?.isDirectory())]),
    ]);
  }
}

export const configFeed = (store: Store, invocation: Invocation): Feed => new ConfigFeed(store, invocation);
