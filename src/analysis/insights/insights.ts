import type { Category } from '../../session/categories.ts';
import type { PriceKind } from '../cost/prices-in-force.ts';

export type SpendId = Category | 'output' | 'misses' | 'sideCalls';
export const HEAVY_KINDS = ['file', 'command', 'tool', 'mcp', 'skill', 'hook'] as const;
export type HeavyKind = (typeof HEAVY_KINDS)[number];

export interface PeriodSpend {
  usd: number;
  requests: number;
  sessions: number;
  unpricedRequests: number;
  /** Each dollar is in one of these. */
  byId: Map<SpendId, number>;
  byModel: Map<string, number>;
  subagentUsd: number;
}

/** A session with its subagents. */
export interface SessionName {
  harnessId: string;
  key: string;
  id: string;
  project: string | null;
  title(): string;
}

export interface Heavy {
  kind: HeavyKind;
  label: string;
  /** As they entered a window. */
  tokens: number;
  usd: number;
  /** What it cost in each. */
  sessions: Map<SessionName, number>;
}

export type ActionId =
  | 'auto-compact'
  | 'cache-ttl'
  | 'cold-resumes'
  | 'unused-skills'
  | 'unused-agents'
  | 'unused-mcp'
  | 'unused-plugins'
  | 'heavy-output';

export interface Recommendation {
  id: ActionId;
  harnessId: string;
  /** Set where it is about one of several projects. */
  project?: string;
  title: string;
  evidence: string;
  assumes: string;
  /** The exact change, in words or as a command. */
  how: string;
  /** The part of that to paste, where it is in words. */
  copied?: string;
  targets: string[];
  savedUsd: number | null;
  /** On every request. */
  savedTokens: number | null;
  change: { file: string; settings: object } | null;
}

export interface Insights {
  since: number;
  now: number;
  spend: PeriodSpend;
  /** As long a period, just before. Null where transcripts of it may have been deleted, or there are none. */
  before: PeriodSpend | null;
  heaviest: Heavy[];
  actions: Recommendation[];
  /** Why the period is not all on disk. */
  notes: string[];
  priceKind: PriceKind;
  unreadable: number;
}
