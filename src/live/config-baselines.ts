import { resolveConfig } from '../catalogue/session-config.ts';
import { type ConfigChange, changesSince } from '../config/changes.ts';
import { keyOf, type ResolvedConfig } from '../config/config.ts';
import type { Harness } from '../harnesses/harness.ts';
import { statIfAny } from '../platform/files.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { Session } from '../session/session.ts';
import type { Shown, State, Store } from './store.ts';

/** Not at once, so that the first frames do not wait for it. */
const LOOK_EVERY_MS = 2000;

interface Baseline {
  atStart: ResolvedConfig;
  atReload: ResolvedConfig;
  loadedAt: number;
}

const baselines = new WeakMap<Session, Baseline>();

export const loadedAt = ({ context }: Shown): number =>
  context.moment.compactedAt ??
  context.requests.findLast((request) => !request.previous || request.follows === 'compaction')?.sentAt ??
  Infinity;

/** A session from another machine has no folder here, so the working folder stands in for it. */
export const folderOf = (shown: Shown | null, { environment }: Invocation): string =>
  shown?.session.cwd && statIfAny(shown.session.cwd) ? shown.session.cwd : environment.cwd;

export const isOnThisMachine = ({ shown, isDemo }: State, invocation: Invocation): boolean =>
  shown !== null && !isDemo && !shown.session.parentId && folderOf(shown, invocation) === shown.session.cwd;

export function resolveFor(shown: Shown | null, invocation: Invocation): ResolvedConfig {
  const harness = shown?.harness ?? (invocation.harnesses[0] as Harness);
  return resolveConfig(
    harness,
    { cwd: folderOf(shown, invocation), key: shown?.source.key, gauge: shown?.context },
    invocation,
  );
}

/** The config as the session loaded it, as near as ctxtop saw. It is taken afresh after each compaction. */
function baselineOf(shown: Shown, resolve: () => ResolvedConfig): Baseline {
  const earlier = baselines.get(shown.session);
  if (earlier?.loadedAt === loadedAt(shown)) return earlier;
  const atReload = resolve();
  const baseline = { atStart: earlier?.atStart ?? atReload, atReload, loadedAt: loadedAt(shown) };
  baselines.set(shown.session, baseline);
  return baseline;
}

/** Notes the config of each session that comes on screen, so that later edits can be told. Returns the way to stop. */
export function keepBaselines(store: Store, invocation: Invocation): () => void {
  let noted: Shown | null = null;
  const timer = setInterval(() => {
    const state = store.getState();
    const { shown } = state;
    if (shown && shown !== noted && isOnThisMachine(state, invocation))
      baselineOf(shown, () => resolveFor(shown, invocation));
    noted = shown;
  }, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}

export function changesFor(shown: Shown, resolved: ResolvedConfig): ConfigChange[] {
  const items = shown.context.entries.map((entry) => entry.item);
  const carried = new Set(items.flatMap((item) => item.owners?.map((owner) => owner.key) ?? []));
  const recorded = new Set(items.map((item) => item.listsAll));
  const baseline = baselineOf(shown, () => resolved);
  const { clientVersion } = shown.context.moment.evidence.setup;
  return changesSince(
    { ...baseline, carries: (entry) => (recorded.has(entry.kind) ? carried.has(keyOf(entry)) : undefined) },
    resolved,
    clientVersion,
  );
}
