import { describeContext } from '../analysis/context.ts';
import { callsWithin } from '../catalogue/related-calls.ts';
import { DEMO_FOLDER } from '../demo/recorder.ts';
import { demoBursts } from '../demo/story.ts';
import { claudeCode } from '../harnesses/claude-code/index.ts';
import type { Invocation } from '../reading/invocation.ts';
import { Transcript } from '../reading/transcript.ts';
import { memorySource } from '../sources/memory.ts';
import type { Fields } from '../text/json-values.ts';
import { type Feed, noFeed, type Store } from './store.ts';

const STEP_MS = 450;
/** A pause in the story gets a pause on screen, so that what it does to the cache can be read. */
const LONG_GAP_MS = 600_000;
const HOLD_MS = 3500;
const START_TIME = Date.UTC(2027, 0, 4, 9);

export interface DemoOptions {
  /** Go straight to just before the request after this one, and stay. */
  stopAt?: number;
  /** Show one of its subagents. */
  inlineId?: string;
}

/** Plays a generated transcript through the real reader, on a clock of its own, over and over. */
export class DemoFeed implements Feed {
  readonly #store: Store;
  readonly #invocation: Invocation;
  readonly #bursts = demoBursts(START_TIME);
  readonly #inlineId: string;
  #timer: NodeJS.Timeout | undefined;

  constructor(store: Store, invocation: Invocation, { stopAt, inlineId }: DemoOptions) {
    this.#inlineId = inlineId ?? '';
    this.#store = store;
    this.#invocation = invocation;
    store.setState({ ...noFeed(), isDemo: true });
    this.#play(inlineId ? Infinity : stopAt);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  #play(stopAt?: number): void {
    const records: Fields[] = [];
    const transcript = new Transcript(memorySource(`${DEMO_FOLDER}/demo.jsonl`, records), [claudeCode]);
    const { session, source } = transcript;
    const { environment, preferences } = this.#invocation;
    const inputs = {
      preferences,
      policy: claudeCode.policies(environment)({ id: 'demo', key: source.key, cwd: null }),
    };
    const queue = [...this.#bursts];
    let now = START_TIME;
    this.#store.setState({ cursor: null, isPlaying: false });
    const readBurst = () => {
      const { time = now, records: burst = [] } = queue.shift() ?? {};
      records.push(...burst);
      transcript.read();
      now = time;
    };
    const show = () => {
      const own = session.subagents.get(this.#inlineId) ?? session;
      const shown = {
        session: own,
        harness: claudeCode,
        source,
        skippedLines: 0,
        context: describeContext(own, inputs),
      };
      this.#store.setState({
        shown,
        now,
        client: {
          startedAt: START_TIME,
          state: session.requests.at(-1)?.outcome === 'callsTools' ? 'working' : 'idle',
        },
        relatedCalls: callsWithin(own),
      });
    };
    const step = () => {
      // The story waits while the user looks back at it.
      if (this.#store.getState().cursor !== null) {
        this.#timer = setTimeout(step, STEP_MS);
        return;
      }
      const before = now;
      readBurst();
      show();
      const isHeld =
        !queue.length ||
        now - before > LONG_GAP_MS ||
        (session.present().change !== null && session.requests.length > 0);
      this.#timer = setTimeout(queue.length ? step : () => this.#play(), isHeld ? HOLD_MS : STEP_MS);
    };
    do readBurst();
    while (queue.length && session.requests.length < (stopAt ?? 1));
    if (stopAt === undefined) step();
    else {
      while (queue[0]?.records.length === 0) readBurst();
      show();
    }
  }
}
