import type { ActionId } from '../analysis/insights/insights.ts';
import type { Tier } from '../analysis/insights/replays.ts';
import type { Preferences } from '../analysis/preferences.ts';
import type { Environment } from '../platform/environment.ts';
import { type Fields, isFields } from '../text/json-values.ts';

export type UnusedId = Extract<ActionId, `unused-${string}`>;

/** Something in the config that one setting takes out of every request. */
export interface Switch {
  id: UnusedId;
  name: string;
  /** What transcripts call it, or its parts. */
  keys: string[];
  /** The client's own counts show a use. */
  isUsed: boolean;
  /** The plugin that it is part of. */
  plugin?: string;
  settings: Fields;
}

/** What a harness's settings could be changed to. */
export interface Tuning {
  /** Undefined where ctxtop does not write them. */
  file?: string;
  /** The size from which its usual model is in the dumb zone, and that at which it compacts now. Null if it cannot be set. */
  compaction: { dumbFrom: number; compactAt: number | null; smallest: number; onlyModel?: string } | null;
  /** Says what is not tried, where the user might expect it. */
  note?: string;
  compactingAt(tokens: number): { how: string; copied?: string; settings?: Fields };
  /** Where the user can choose the cache's tier. `chosen` is the one in the settings. */
  tier?: { chosen: unknown; settingsFor(tier: Tier): Fields };
  /** Set where a guard can be installed, and none is. */
  guardCommand?: string;
  switches?(): Switch[];
  /** The skills that would get their descriptions back, each with the tokens that this adds. */
  regainedWith?(settings: Fields): { name: string; tokens: number }[];
  /** The file in which the user tells the agent how to work. */
  instructionFile: string;
  /** After how many days the client deletes a transcript. */
  keptDays?: number;
}

export interface TuningRequest {
  environment: Environment;
  preferences: Preferences;
  /** Change only the working folder's project. */
  isHereOnly: boolean;
  now: number;
}

/** Lists are joined, and objects merged key by key. */
export function mergeSettings(base: Fields, added: Fields): Fields {
  const merged = Object.entries(added).map(([key, value]) => {
    const own = base[key];
    if (Array.isArray(own) && Array.isArray(value)) return [key, [...own, ...value]];
    return [key, isFields(own) && isFields(value) ? mergeSettings(own, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}
