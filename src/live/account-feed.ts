import type { IndexEntry } from '../catalogue/index/entry.ts';
import { SessionIndex } from '../catalogue/index/session-index.ts';
import { readLimitReadings } from '../catalogue/limit-readings.ts';
import { callsWithin, distinctCalls, relatedKeysOf } from '../catalogue/related-calls.ts';
import { environmentOf } from '../harnesses/accounts.ts';
import { FileCensus } from '../platform/file-census.ts';
import type { Invocation } from '../reading/invocation.ts';
import { slicedFeed } from './sliced-feed.ts';
import type { Shown, Store } from './store.ts';

const LOOK_EVERY_MS = 3000;
/** Where the limits lie in transcripts, finding the latest takes a look at many files. */
const LOOKS_PER_LIMITS = 4;
/** A subagent's file appears a moment after its parent has told of it, and Codex's may come later still. */
const LISTINGS_PER_CHANGE = 2;

const nothingSeen = () => ({
  shown: null as Shown | null,
  keys: [] as string[],
  listingsOwed: 0,
  signature: '',
  looks: 0,
});

/** What bears on the session on screen and lies in other files: its subagents' costs, and its account's plan limits. */
export function keepAccountFigures(store: Store, invocation: Invocation): () => void {
  const [index, census] = [new SessionIndex(invocation.environment), new FileCensus()];
  let seen = nothingSeen();

  function* look() {
    const { shown, isDemo, limitReadings } = store.getState();
    if (!shown || isDemo) return;
    const { harness, session, source, context } = shown;
    if (shown !== seen.shown) seen = { ...seen, shown, listingsOwed: LISTINGS_PER_CHANGE };
    if (seen.listingsOwed-- > 0) seen.keys = relatedKeysOf(shown);
    const entries: IndexEntry[] = [];
    for (const key of seen.keys) {
      const entry = index.refreshNow({ harness, key });
      if (entry) entries.push(entry);
      yield;
    }
    if (store.getState().shown?.session !== session) return;
    const within = callsWithin(session);
    const signature = `${within.length} ${entries.map(({ stamp }) => stamp)}`;
    if (signature !== seen.signature) store.setState({ relatedCalls: [...within, ...distinctCalls(entries)] });
    seen.signature = signature;
    if (!context.inputs.policy.isOwn || (harness.limits?.recordedIn && seen.looks++ % LOOKS_PER_LIMITS)) return;
    const readings = readLimitReadings(
      harness,
      environmentOf(harness, invocation.environment, source.key),
      census,
      index,
    );
    if (JSON.stringify(readings) !== JSON.stringify(limitReadings))
      store.setState({ limitReadings: readings, now: Date.now() });
  }

  let feed = slicedFeed(look, () => {}, LOOK_EVERY_MS);
  const unsubscribe = store.subscribe(({ shown }, before) => {
    if (!shown || shown.session === before.shown?.session) return;
    feed.stop();
    seen = nothingSeen();
    feed = slicedFeed(look, () => {}, LOOK_EVERY_MS);
  });
  return () => {
    unsubscribe();
    feed.stop();
  };
}
