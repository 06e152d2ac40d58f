import { isUsable, type ResolvedConfig, usesKeyOf } from '../config/config.ts';
import type { Harness } from '../harnesses/harness.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { UpdateOptions } from './index/session-index.ts';
import { lastUsesOf, readItemIndex } from './items/item-index.ts';
import { listSessions } from './listing.ts';

const LOOKED_BACK_MS = 30 * 86_400_000;

/** When each config entry was last used in any of a harness's sessions of the last 30 days. Null if there are none. */
export async function readLastUses(
  harness: Harness,
  invocation: Invocation,
  options?: UpdateOptions,
): Promise<Map<string, number> | null> {
  const listing = listSessions({ ...invocation, harnesses: [harness] });
  const { sessions } = await readItemIndex(listing, Date.now() - LOOKED_BACK_MS, invocation.environment, options);
  return sessions.length ? lastUsesOf(sessions) : null;
}

/** The later of the client's own record and that of the sessions. Null stands for no use in either. */
export function withLastUses(config: ResolvedConfig, uses: ReadonlyMap<string, number> | null): ResolvedConfig {
  const entries = config.entries.map((entry) =>
    uses && isUsable(entry)
      ? { ...entry, lastUsedAt: Math.max(entry.lastUsedAt ?? 0, uses.get(usesKeyOf(entry)) ?? 0) || null }
      : entry,
  );
  return { ...config, entries };
}
