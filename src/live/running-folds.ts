import type { ContextOverview } from '../analysis/context.ts';
import type { SessionRow } from '../catalogue/session-rows.ts';
import type { Invocation } from '../reading/invocation.ts';
import { SessionMonitor } from './session-monitor.ts';
import { createAppStore, type Store } from './store.ts';

/** Smaller than for the session on screen, since there are many to read. */
const SLICE_BYTES = 1 << 19;

/** Follows each running session's items, which the index does not have. */
export class RunningFolds {
  readonly #invocation: Invocation;
  readonly #onChange: () => void;
  readonly #folds = new Map<string, { store: Store; monitor: SessionMonitor }>();

  constructor(invocation: Invocation, onChange: () => void) {
    [this.#invocation, this.#onChange] = [invocation, onChange];
  }

  contextOf(key: string): ContextOverview | null {
    return this.#folds.get(key)?.store.getState().shown?.context ?? null;
  }

  /** Where their new records appear. */
  get watched(): string[] {
    return [...this.#folds.values()].flatMap(({ monitor }) => monitor.transcript.source.watched);
  }

  /** Reads what is new in these, and lets go of the others. Long ones load one at a time, so that keys are answered. */
  follow(rows: readonly SessionRow[]): void {
    for (const [key, { monitor }] of this.#folds) {
      if (rows.some((row) => row.key === key)) continue;
      monitor.stop();
      this.#folds.delete(key);
    }
    for (const { monitor } of this.#folds.values()) monitor.read(SLICE_BYTES);
    for (const { key, harness } of rows.filter((row) => !this.#folds.has(row.key))) {
      if ([...this.#folds.values()].some(({ monitor }) => monitor.isLoading)) return;
      const store = createAppStore();
      const monitor = new SessionMonitor(store, this.#invocation, { harnessId: harness.id, key });
      this.#folds.set(key, { store, monitor });
      store.subscribe((state, before) => state.shown !== before.shown && this.#onChange());
      monitor.read(SLICE_BYTES);
    }
  }

  stop(): void {
    this.follow([]);
  }
}
