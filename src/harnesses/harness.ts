import type { ClientStatus } from '../analysis/activity.ts';
import type { CacheRules, Policy } from '../analysis/policy.ts';
import type { Resolver } from '../config/resolver.ts';
import type { Tuning, TuningRequest } from '../config/tuning.ts';
import type { Environment } from '../platform/environment.ts';
import type { FileCensus } from '../platform/file-census.ts';
import type { Emit, ScanEvent } from '../session/events.ts';
import type { LimitReading } from '../session/limit-readings.ts';
import type { Standing } from '../session/log-state.ts';
import type { Abridger, Source } from '../sources/source.ts';
import type { Fields } from '../text/json-values.ts';
import type { Itemiser } from './shared/parts.ts';

export interface FoundSession {
  id: string;
  key: string;
  /** 0 while a running session has not written anything yet. */
  modifiedAt: number;
}

export interface SessionPlace {
  id: string;
  key: string;
  cwd: string | null;
}

export interface SubagentKey {
  id: string;
  key: string;
  /** Where the harness names it outside its transcript. */
  title?(): string | undefined;
}

export interface ListedKey {
  key: string;
  /** As far as its place shows; its records may yet show a subagent. One that is `superseded` counts only in totals. */
  kind: 'session' | 'subagent' | 'superseded';
}

export interface ClientProcess extends ClientStatus {
  /** The same for as long as the process runs. */
  key: string;
  cwd?: string;
  isBackground: boolean;
}

/** A session that the live view might follow. */
export interface Candidate extends FoundSession {
  harnessId: string;
  /** How many folders above the working folder it was started; Infinity for another project's. */
  distance: number;
  /** `ended` where the harness's registry names a process that is gone; null where it says nothing. */
  process: ClientProcess | 'ended' | null;
  /** Whether it carries on from another session, as after /clear. Reads its start. */
  isContinuation(): boolean;
}

export interface Survey {
  candidates: Candidate[];
  /** Where sessions for this folder appear, the likeliest first. */
  folders: string[];
  alsoWatched?: string[];
}

/** Turns records into the events of a session's course. The fold and the scan both go through it. */
export interface Scanner {
  read(record: Fields, position: number): void;
  /** Plain data, with no conversation text, from which another scanner goes on. Undefined if none can. */
  save(): unknown;
}

/** Where one account's plan limits are found. */
export interface LimitSource {
  saved?(account: Environment): LimitReading[];
  /** Its latest transcripts, where the limits are recorded in them. */
  recordedIn?(account: Environment, census: FileCensus): string[];
  /** How to get readings, where the user has to do something for them. */
  hint?(account: Environment): string;
}

/** All that ctxtop knows of one coding agent. */
export interface Harness {
  id: string;
  name: string;
  sourceOf(key: string): Source;
  /** Whether a path that the user names is a key of its own, which a plain file's source cannot read. */
  claims?(path: string): boolean;
  recognises(record: Fields): boolean;
  /** With no source, it is given one record on its own. */
  createScanner(emit: Emit, source: Source | null, saved?: unknown): Scanner;
  createAbridger?(): Abridger;
  createItemiser(): Itemiser;
  /** Says why one of its sessions cannot be opened, if it cannot. */
  unsupported?(key: string): { id: string; reason: string } | undefined;
  cacheRules: CacheRules;
  /** The function that it returns reads each of the client's files once, so it must not be kept. */
  policies(environment: Environment): (session: SessionPlace) => Policy;
  config: Resolver;
  tuning(request: TuningRequest): Tuning;
  survey(environment: Environment, census: FileCensus): Survey;
  /** The folders in which `list` looks. */
  stores(environment: Environment): string[];
  /** Every transcript, in any project. `onFault` hears of each folder that cannot be read. */
  list(environment: Environment, onFault: () => void): ListedKey[];
  /** A line for each store that cannot be read at all. */
  faults?(environment: Environment): string[];
  subagentsOf(session: SessionPlace): SubagentKey[];
  /** The key of the source that has its side calls, where they are kept apart. It may not exist. */
  sideCallsOf?(session: SessionPlace): string;
  /** By session id. Null where the client that is installed keeps no list of them. */
  running?(environment: Environment): [id: string, ClientProcess][] | null;
  /** The folder in which one account's list is kept. */
  registryOf?(account: Environment): string;
  limits?: LimitSource;
  findById(environment: Environment, idStart: string): FoundSession[];
}

/** Names a session, wherever its records are kept. */
export interface SessionRef {
  harness: Harness;
  key: string;
}

/** The session that a client describes to its status line. */
export interface StatusInput {
  session: SessionRef;
  /** The client says that it has sent no request yet. */
  isUnsent: boolean;
  policyIn(cwd: string | null): Policy;
  /** The transcript is written late, so the client may already know of a model or a request that it lacks. */
  eventsAfter(standing: Standing): ScanEvent[];
}
