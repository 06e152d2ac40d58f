import { dirname } from 'node:path';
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
  }

  #lookSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#look();
    }, DEBOUNCE_MS);
  }

  #look(): void {
    const state = this.#store.getState();
    const { shown, isDemo } = state;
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
        cwd: isDemo ? (shown?.session.cwd ?? '') : folderOf(shown, this.#invocation),
      },
    });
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
