import { lossOf } from '../../analysis/cache/misses.ts';
import { openingSizes } from '../../analysis/gauge.ts';
import { skillReadIn } from '../../harnesses/shared/owners.ts';
import type { LoadedSession } from '../../reading/loaded-session.ts';
import type { Session } from '../../session/session.ts';
import { RowWriter } from '../index/calls.ts';
import type { IndexEntry } from '../index/entry.ts';
import { Flow } from './flow.ts';
import type { Group } from './groups.ts';

/** What came just before a call. A row's mark is a sum of these. */
export const MARK = { compaction: 1, prompt: 2, inlineSubagent: 4 } as const;

/** What the item index knows of a session. As in the other index, it is evidence only. */
export interface ItemEntry extends Pick<IndexEntry, 'key' | 'stamp' | 'buildsOn' | 'identity' | 'calls' | 'opening'> {
  /** When each config entry was last used, by `kind:name`. */
  lastUses: [key: string, time: number][];
}

/** The larger part of it, which is read for one session at a time. */
export interface ItemFlow {
  groups: Group[];
  changes: Float64Array;
  /** For each row of calls. */
  marks: Uint8Array;
}

function lastUsesIn(sessions: readonly Session[]): Map<string, number> {
  const times = new Map<string, number>();
  for (const { requests, uses } of sessions) {
    const own = new Map<string, number>();
    for (const { added, sentAt } of requests) {
      for (const { uses: key, action } of added) {
        const skill = action?.kind === 'read' && skillReadIn(action.target);
        if (key || skill) own.set(key ?? `skill:${skill}`, sentAt);
      }
    }
    for (const key of uses.keys()) if (!own.has(key)) own.set(key, requests.at(-1)?.answeredAt ?? 0);
    for (const [key, time] of own) times.set(key, Math.max(time, times.get(key) ?? 0));
  }
  return times;
}

export function itemEntryOf(
  { session, harness, source }: LoadedSession,
  stamp: string,
): { entry: ItemEntry; flow: ItemFlow } {
  const sessions = [session, ...session.subagents.values()];
  const [writer, flow, marks] = [new RowWriter([]), new Flow(), new Map<number, number>()];
  for (const own of sessions) {
    own.requests.forEach((request, index) => {
      const { follows, prompt, context } = request;
      const isAfter = (follows === 'compaction' ? MARK.compaction : 0) + (prompt === null ? 0 : MARK.prompt);
      marks.set(writer.count, isAfter + (own === session ? 0 : MARK.inlineSubagent));
      flow.add(writer.count, context);
      writer.addRequest(request, lossOf(request, own.requests[index - 1] ?? request, harness.cacheRules), 0);
    });
  }
  for (const call of session.sideCalls) writer.addSideCall(call);
  return {
    entry: {
      key: source.key,
      stamp,
      buildsOn: [...session.bases].filter((key) => key !== null),
      identity: session.identity,
      calls: { rows: Float64Array.from(writer.rows), models: writer.models },
      opening: session.requests[0] ? openingSizes(session.requests[0]) : null,
      lastUses: [...lastUsesIn(sessions)],
    },
    flow: {
      groups: flow.grouping.groups,
      changes: Float64Array.from(flow.changes),
      marks: Uint8Array.from({ length: writer.count }, (_, row) => marks.get(row) ?? 0),
    },
  };
}
