export type ConfigKind = 'memory' | 'skill' | 'agent' | 'mcp' | 'hook' | 'outputStyle';
export type Loading = 'always' | 'on-demand' | 'never';

/** One thing in a harness's config that can enter the context. It holds figures and names, and no file's text. */
export interface ConfigEntry {
  kind: ConfigKind;
  name: string;
  path: string;
  scope: string;
  loading: Loading;
  /** Paid on every request; null where files cannot tell. */
  tokens: number | null;
  onDemandTokens: number | null;
  /** A skill's other files, which cost only when read. */
  bundledTokens?: number;
  listing?: 'described' | 'name-only';
  /** Why it loads as it does, where that is not plain. */
  note?: string;
  /** The file that imports it, and through how many imports it is reached. */
  importedBy?: string;
  depth?: number;
  lines?: number;
  /** How a transcript refers to it, if not by its name. */
  key?: string;
  /** How a call refers to it, if not in that way. Null where its calls cannot be told from another's. */
  calledAs?: string | null;
  /** Differs when what it sends differs. */
  digest: number;
  /** By the client's own count, or by the sessions on disk. Null if neither has a use. */
  lastUsedAt?: number | null;
  /** Equal for instruction files with the same text. */
  textDigest?: number;
  /** Only where it has a file to itself. */
  modifiedAt?: number;
}

export type FlawId =
  | 'unreadable-file'
  | 'not-utf8'
  | 'broken-json'
  | 'setting-refused'
  | 'broken-front-matter'
  | 'broken-import'
  | 'import-too-deep'
  | 'import-loop'
  | 'import-not-approved'
  | 'skill-listing-overflow'
  | 'skill-description-missing'
  | 'skill-description-cut'
  | 'skill-description-too-long'
  | 'skill-name-invalid'
  | 'skill-body-large'
  | 'skill-duplicate'
  | 'skill-misplaced'
  | 'shadowed'
  | 'agent-ignored'
  | 'hook-duplicate'
  | 'memory-long'
  | 'memory-cut'
  | 'memory-duplicate'
  | 'readme-as-rule'
  | 'rule-uses-globs'
  | 'mcp-loaded-up-front';

/** Something wrong in one file. Findings are made by grouping these. */
export interface Flaw {
  id: FlawId;
  path: string;
  /** What it is about, and the particulars. */
  subject: string;
  detail?: string;
  tokens?: number;
  /** Where the usual fix for its id does not hold. */
  fix?: string;
}

export interface Budget {
  name: string;
  unit: string;
  limit: number;
  /** What it would take with nothing left out. */
  wanted: number;
}

export type Change = 'added' | 'edited' | 'removed';

/** What an edit does to a running session. */
export interface Effect {
  now: 'appended' | 'waits' | 'breaks' | 'nothing';
  /** What it waits for. */
  until?: string;
  breaksOnResume?: boolean;
  /** The first layer that a break loses. */
  from?: 'tools' | 'system' | 'project';
}

export interface ResolvedConfig {
  harness: string;
  model: string;
  modelSource: string;
  modelWindow: number;
  /** Counted with the model's own tokenizer. */
  isExact?: boolean;
  entries: ConfigEntry[];
  flaws: Flaw[];
  /** The harness's own remedies, which name its settings. */
  fixes?: Partial<Record<FlawId, string>>;
  budgets: Budget[];
  /** Settings that are no entry but change the prefix, each with a digest. */
  switches: { name: string; digest: number }[];
  /** Every path that was looked at, whether it exists or not. */
  sources: string[];
  /** The kinds that a compaction reads again. */
  reloadedByCompaction?: readonly ConfigKind[];
  effectOf(kind: ConfigKind | 'switch', change: Change, clientVersion: string | null): Effect;
}

export const keyOf = ({ kind, name, key }: ConfigEntry): string => `${kind}:${key ?? name}`;

/** It can be invoked, triggered or called, so that use means something. */
export const isUsable = ({ kind, loading, calledAs }: ConfigEntry): boolean =>
  calledAs !== null && (['skill', 'agent', 'mcp'].includes(kind) || (kind === 'memory' && loading === 'on-demand'));

export const usesKeyOf = (entry: ConfigEntry): string =>
  entry.calledAs ? `${entry.kind}:${entry.calledAs}` : keyOf(entry);

export const alwaysLoadedTokens = (entries: readonly ConfigEntry[]): number =>
  entries.reduce((sum, entry) => sum + (entry.loading === 'always' ? (entry.tokens ?? 0) : 0), 0);

/** A server's name as it stands in the names of its tools. */
export const serverKey = (name: string): string => name.replace(/[^\w-]/g, '_');
