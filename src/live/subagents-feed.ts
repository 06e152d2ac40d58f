import type { Invocation } from '../reading/invocation.ts';
import { inlineSubagents, SubagentReader, subagentKeysOf } from '../reading/subagents.ts';
import { slicedFeed } from './sliced-feed.ts';
import type { Feed, Shown, Store } from './store.ts';

const REFRESH_MS = 1000;

export function subagentsFeed(store: Store, invocation: Invocation): Feed {
  const readers = new Map<string, SubagentReader>();
  let published: Shown | null = null;
  let hasChanged = true;
  function* look() {
    const { shown, isDemo } = store.getState();
    if (shown?.source.key !== published?.source.key) readers.clear();
    if (!shown || isDemo) return;
    for (const file of subagentKeysOf(shown)) {
      if (!readers.has(file.key)) readers.set(file.key, new SubagentReader(invocation));
      hasChanged = readers.get(file.key)?.read(shown.harness, file) || hasChanged;
      yield;
    }
  }
  const publish = () => {
    const { shown } = store.getState();
    if (!shown || (!hasChanged && shown === published)) return;
    [published, hasChanged] = [shown, false];
    store.setState({
      subagents: [
        ...inlineSubagents(shown, shown.context.inputs),
        ...[...readers.values()].flatMap((reader) => reader.subagent ?? []),
      ],
    });
  };
  return slicedFeed(look, publish, REFRESH_MS);
}
