import { type PriceKind, priceKindOf, pricesFor } from '../analysis/cost/prices-in-force.ts';
import type { Preferences } from '../analysis/preferences.ts';
import { zonesFor } from '../analysis/zones.ts';
import type { Prices } from '../models/model.ts';
import type { Entry } from '../session/ledger/entries.ts';
import type { ConfigEntry, ResolvedConfig } from './config.ts';
import { type Finding, findingsOf } from './findings.ts';
import { type FolderTotal, folderTotals } from './folders.ts';
import { type JoinedEntry, joinWithSession } from './join.ts';

export interface ConfigAudit {
  config: ResolvedConfig;
  entries: readonly JoinedEntry[];
  findings: readonly Finding[];
  /** The size of the smart zone, of which the config takes a share. */
  smartTokens: number;
  /** Those in force today, for a short prompt. */
  prices: Prices | null;
  priceKind: PriceKind;
  /** It has been held against a session. */
  isJoined: boolean;
  folders: FolderTotal[];
  now: number;
}

/** What a session was sent, and has used. */
export interface SessionUse {
  window: readonly Entry[];
  uses: ReadonlyMap<string, number>;
  /** Entries that are no longer in the files, but still in its window. */
  removed?: readonly ConfigEntry[];
}

export function auditConfig(
  config: ResolvedConfig,
  preferences: Preferences,
  session?: SessionUse,
  now = Date.now(),
): ConfigAudit {
  const removed = (session?.removed ?? []).map((entry) => ({ ...entry, note: 'removed, but still in the window' }));
  const entries = session
    ? joinWithSession([...config.entries, ...removed], session.window, session.uses)
    : config.entries;
  return {
    config,
    entries,
    findings: findingsOf(entries, config),
    smartTokens: zonesFor(config.modelWindow, preferences(config.model)).fadingFrom,
    prices: pricesFor({ model: config.model, contextTokens: 0, sentAt: now, tariff: 0 }, { preferences }),
    priceKind: priceKindOf([config.model], preferences),
    isJoined: session !== undefined,
    folders: folderTotals(entries),
    now,
  };
}
