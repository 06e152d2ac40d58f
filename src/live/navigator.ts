import type { Invocation } from '../reading/invocation.ts';
import type { Transcript } from '../reading/transcript.ts';
import { DemoFeed, type DemoOptions } from './demo-feed.ts';
import { Follower } from './follower.ts';
import type { Feed, SessionAddress, Store, ViewId } from './store.ts';

export interface Start {
  pinned?: Transcript;
  demo?: DemoOptions;
  view?: ViewId;
}

type Destination = Start & { address?: SessionAddress };

/** Decides what feeds the store: the folder's session, the demo, or a session opened from a list. */
export class Navigator {
  readonly #store: Store;
  readonly #invocation: Invocation;
  readonly #earlier: { destination: Destination; view: ViewId }[] = [];
  #destination: Destination;
  #feed: Feed | undefined;

  constructor(store: Store, invocation: Invocation, start: Start) {
    this.#store = store;
    this.#invocation = invocation;
    this.#destination = start;
    this.#go(start, start.view ?? 'context');
  }

  toggleDemo(): void {
    const { demo, ...rest } = this.#destination;
    this.#earlier.length = 0;
    this.#go(demo ? rest : { ...rest, demo: {} }, 'context');
  }

  followNext(): void {
    if (this.#feed instanceof Follower) this.#feed.followNext();
  }

  open(address: SessionAddress): void {
    this.#earlier.push({ destination: this.#destination, view: this.#store.getState().view });
    this.#go(this.#destination.demo ? { demo: { inlineId: address.inlineId } } : { address }, 'context');
  }

  goBack(): void {
    const earlier = this.#earlier.pop();
    if (earlier) this.#go(earlier.destination, earlier.view);
  }

  stop(): void {
    this.#feed?.stop();
  }

  #go(destination: Destination, view: ViewId): void {
    const { demo, pinned, address } = destination;
    this.stop();
    this.#destination = destination;
    this.#feed = demo
      ? new DemoFeed(this.#store, this.#invocation, demo)
      : new Follower(this.#store, this.#invocation, pinned ?? address);
    this.#store.setState({ view, canGoBack: this.#earlier.length > 0 });
  }
}
