import type { SubagentKey } from '../harnesses/harness.ts';
import type { Invocation } from '../reading/invocation.ts';
import { countMissingSubagents, inlineSubagents, SubagentReader, subagentKeysOf } from '../reading/subagents.ts';
import { slicedFeed } from './sliced-feed.ts';
import type { Feed, Shown, Store } from './store.ts';

const REFRESH_MS = 1000;

export function subagentsFeed(store: Store, invocation: Invocation): Feed {
  const readers = new Map<string, SubagentReader>();
  let published: Shown | null = null;
  let files: SubagentKey[] = [];
  let hasChanged = true;
  function* look() {
    const { shown, isDemo } = store.getState();
    if (shown?.source.key !== published?.source.key) readers.clear();
    if (!shown || isDemo) return;
    const found = subagentKeysOf(shown);
    hasChanged ||= found.length !== files.length;
    files = found;
    for (const key of readers.keys()) if (!files.some((file) => file.key === key)) readers.delete(key);
    for (const file of files) {
      if (!readers.has(file.key)) readers.set(file.key, new SubagentReader(invocation));
      hasChanged = readers.get(file.key)?.read(shown, file) || hasChanged;
      yield;
    }
  }
  const publish = () => {
    const { shown } = store.getState();
    if (!shown || (!hasChanged && shown === published)) return;
    [published, hasChanged] = [shown, false];
    store.setState({
      missingSubagents: countMissingSubagents(shown, files),
      subagents: [
        ...inlineSubagents(shown, shown.context.inputs),
        ...[...readers.values()].flatMap((reader) => reader.subagent ?? []),
      ],
    });
  };
  return slicedFeed(look, publish, REFRESH_MS);
}
