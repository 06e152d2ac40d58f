import type { Entry } from '../session/ledger/entries.ts';
import { type ConfigEntry, type ConfigKind, isUsable, keyOf, usesKeyOf } from './config.ts';

/** An entry as one session has it. */
export interface JoinedEntry extends ConfigEntry {
  /** Its size is from the transcript, not predicted from files. */
  isRecorded?: boolean;
  /** How often the session has invoked, triggered or called it. Undefined where use means nothing. */
  uses?: number;
}

interface Recorded {
  tokens: number;
  isBare: boolean;
  isOnlyNoted: boolean;
}

function recordedIn(window: readonly Entry[]): Map<string, Recorded> {
  const recorded = new Map<string, Recorded>();
  for (const { item, tokens } of window) {
    for (const { key, share, isBare = false, isNote = false } of item.owners ?? [])
      recorded.set(key, {
        tokens: (recorded.get(key)?.tokens ?? 0) + tokens * share,
        isBare,
        isOnlyNoted: isNote && (recorded.get(key)?.isOnlyNoted ?? true),
      });
  }
  return recorded;
}

/** Skills and agents that no file accounts for are the client's own. */
const SHOWN_WITHOUT_FILE: ReadonlySet<string> = new Set(['memory', 'mcp']);

/** Where the transcript records what was sent, that wins over the prediction. */
export function joinWithSession(
  entries: readonly ConfigEntry[],
  window: readonly Entry[],
  uses: ReadonlyMap<string, number>,
): JoinedEntry[] {
  const unclaimed = recordedIn(window);
  const recordsAll = new Set(window.flatMap(({ item }) => (item.listsAll ? [item.listsAll] : [])));
  const joined = entries.map((entry): JoinedEntry => {
    const key = keyOf(entry);
    if (entry.loading === 'never') return entry;
    const used = { ...entry, uses: isUsable(entry) ? (uses.get(usesKeyOf(entry)) ?? 0) : undefined };
    const sent = unclaimed.get(key);
    unclaimed.delete(key);
    if (sent && !sent.isOnlyNoted) {
      const listing = entry.listing && (sent.isBare ? 'name-only' : 'described');
      return { ...used, listing, tokens: Math.round(sent.tokens), isRecorded: true };
    }
    const isAbsent = entry.loading === 'always' && recordsAll.has(entry.kind);
    return isAbsent ? { ...used, tokens: 0, isRecorded: true, note: 'not in this session' } : used;
  });
  for (const [key, { tokens, isOnlyNoted }] of unclaimed) {
    const [kind = '', name = ''] = key.split(/:(.*)/s);
    if (isOnlyNoted || !SHOWN_WITHOUT_FILE.has(kind)) continue;
    const note = 'sent in this session, but not in the files now';
    const path = kind === 'memory' ? name : '';
    joined.push({
      kind: kind as ConfigKind,
      name,
      path,
      scope: 'session',
      loading: 'always',
      tokens: Math.round(tokens),
      onDemandTokens: null,
      digest: 0,
      note,
      isRecorded: true,
      uses: uses.get(key),
    });
  }
  return joined;
}
