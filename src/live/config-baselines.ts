import { resolveConfig } from '../catalogue/session-config.ts';
import { once } from '../collections/memoize.ts';
import { CHANGE_KINDS, type ChangeKind, type ConfigChange, changesSince } from '../config/changes.ts';
import { keyOf, type ResolvedConfig } from '../config/config.ts';
import type { Harness } from '../harnesses/harness.ts';
import { statIfAny } from '../platform/files.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { Session } from '../session/session.ts';
import type { Shown, State, Store } from './store.ts';

/** Not at once, so that the first frames do not wait for it. */
const LOOK_EVERY_MS = 2000;

interface Baseline {
  config: ResolvedConfig;
  stamp: string;
}

/** For each kind, the config as ctxtop first saw it after the session last read that kind. */
const baselines = new WeakMap<Session, Map<ChangeKind, Baseline>>();

const rebuiltAt = ({ context }: Shown): number =>
  context.moment.compactedAt ??
  context.requests.findLast((request) => !request.previous || request.follows === 'compaction')?.sentAt ??
  Infinity;

const loadedAt = (shown: Shown, kind: ChangeKind) => Math.max(rebuiltAt(shown), shown.session.reloadedAt(kind));

/** Differs once the session has read any of its config again. */
export const loadStamp = (shown: Shown): string => CHANGE_KINDS.map((kind) => loadedAt(shown, kind)).join();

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

/** The config as the session loaded it, as near as ctxtop saw. */
function baselinesOf(shown: Shown, resolve: () => ResolvedConfig): (kind: ChangeKind) => ResolvedConfig {
  const own = baselines.get(shown.session) ?? new Map<ChangeKind, Baseline>();
  baselines.set(shown.session, own);
  const now = once(resolve);
  for (const kind of CHANGE_KINDS) {
    const config = own.get(kind)?.config ?? now();
    const followsCompaction = config.reloadedByCompaction?.some((reloaded) => reloaded === kind);
    const stamp = `${followsCompaction && rebuiltAt(shown)} ${shown.session.reloadedAt(kind)}`;
    if (own.get(kind)?.stamp !== stamp) own.set(kind, { config: now(), stamp });
  }
  return (kind) => own.get(kind)?.config ?? now();
}

/** Notes the config of each session that comes on screen, so that later edits can be told. Returns the way to stop. */
export function keepBaselines(store: Store, invocation: Invocation): () => void {
  let noted: Shown | null = null;
  const timer = setInterval(() => {
    const state = store.getState();
    const { shown } = state;
    if (shown && shown !== noted && isOnThisMachine(state, invocation))
      baselinesOf(shown, () => resolveFor(shown, invocation));
    noted = shown;
  }, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}

export function changesFor(shown: Shown, resolved: ResolvedConfig): ConfigChange[] {
  const items = shown.context.entries.map((entry) => entry.item);
  const carried = new Set(items.flatMap((item) => item.owners?.map((owner) => owner.key) ?? []));
  const recorded = new Set(items.map((item) => item.listsAll));
  const { clientVersion } = shown.context.moment.evidence.setup;
  return changesSince(
    {
      configAtLoad: baselinesOf(shown, () => resolved),
      loadedAt: (kind) => loadedAt(shown, kind),
      carries: (entry) => (recorded.has(entry.kind) ? carried.has(keyOf(entry)) : undefined),
    },
    resolved,
    clientVersion,
  );
}
