import type { ContextOverview } from '../analysis/context.ts';
import { formatTokens } from '../text/format.ts';
import { type Change, type ConfigEntry, type Effect, keyOf, type ResolvedConfig } from './config.ts';

export const CHANGE_KINDS = ['memory', 'skill', 'agent', 'mcp', 'hook', 'outputStyle', 'switch'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** An edit to the config since the session loaded it. */
export interface ConfigChange {
  kind: ChangeKind;
  name: string;
  change: Change;
  /** The size of what changed. */
  tokens: number;
  effect: Effect;
  entry?: ConfigEntry;
}

const sentEntries = ({ entries }: ResolvedConfig) =>
  new Map(
    entries
      .filter((entry) => entry.loading === 'always' || (entry.kind === 'mcp' && entry.loading !== 'never'))
      .map((entry) => [`${keyOf(entry)} ${entry.path}`, entry]),
  );

export interface Baselines {
  /** The config when the session last read this kind of it, and when that was. */
  configAtLoad(kind: ChangeKind): ResolvedConfig;
  loadedAt(kind: ChangeKind): number;
  /** Whether the session's window has an entry, or undefined where the transcript does not tell. */
  carries(entry: ConfigEntry): boolean | undefined;
}

export function changesSince(
  { configAtLoad, loadedAt, carries }: Baselines,
  now: ResolvedConfig,
  clientVersion: string | null,
): ConfigChange[] {
  const before = new Map(
    CHANGE_KINDS.flatMap((kind) => [...sentEntries(configAtLoad(kind))].filter(([, entry]) => entry.kind === kind)),
  );
  const after = sentEntries(now);
  const changes: ConfigChange[] = [];
  const add = (kind: ConfigChange['kind'], name: string, change: Change, entry?: ConfigEntry) =>
    changes.push({
      kind,
      name,
      change,
      entry,
      tokens: entry?.tokens ?? 0,
      effect: now.effectOf(kind, change, clientVersion),
    });
  for (const [key, entry] of after) {
    const earlier = before.get(key);
    // An edit made before ctxtop started shows only in the file's time.
    const wasNewerAlready = (earlier?.modifiedAt ?? 0) > loadedAt(entry.kind);
    if (earlier && earlier.digest === entry.digest && !wasNewerAlready) continue;
    add(entry.kind, entry.name, !earlier || (wasNewerAlready && carries(entry) === false) ? 'added' : 'edited', entry);
  }
  for (const [key, entry] of before) if (!after.has(key)) add(entry.kind, entry.name, 'removed', entry);
  for (const { name, digest } of now.switches) {
    if (configAtLoad('switch').switches.some((earlier) => earlier.name === name && earlier.digest !== digest))
      add('switch', name, 'edited');
  }
  const weight = ({ effect }: ConfigChange) => (effect.now === 'breaks' ? 2 : Number(Boolean(effect.breaksOnResume)));
  return changes.sort((a, b) => weight(b) - weight(a));
}

/** The cached tokens that a break from this layer would lose. On early clients the first layers are not told apart. */
function tokensAtStake({ from }: Effect, { tokens, moment: { window } }: ContextOverview): number {
  const tools = window.preamble.reduce(
    (sum, entry) => sum + (['systemTools', 'mcp'].includes(entry.item.category) ? entry.tokens : 0),
    0,
  );
  return tokens - (from === 'tools' ? 0 : from === 'system' ? tools : tools + window.totals.systemPrompt);
}

export function describeEffect({ effect, tokens, change, entry }: ConfigChange, context: ContextOverview): string {
  const wasSent = (context.moment.latest?.sentAt ?? 0) > (entry?.modifiedAt ?? Infinity);
  const stake = `up to ${formatTokens(tokensAtStake(effect, context))} tokens`;
  const size = tokens ? ` (~${formatTokens(tokens)} tokens)` : '';
  const now = {
    breaks: `breaks the cache at the next request: ${stake} are sent again`,
    appended: wasSent
      ? 'has been appended to the conversation'
      : `is appended to the conversation${tokens ? ` (at most ~${formatTokens(tokens)} tokens)` : ''}`,
    waits: `${change === 'removed' ? 'stays in the window until' : 'waits for'} ${effect.until}${size}`,
    nothing: 'changes nothing that is already in the window',
  }[effect.now];
  if (effect.now === 'breaks') return now;
  return effect.breaksOnResume ? `${now}; resuming breaks the cache: ${stake}` : `${now}; the cache holds`;
}
