import type { Setup } from '../session/events.ts';
import { digestOf } from '../text/digest.ts';
import type { Fields } from '../text/json-values.ts';
import { toLabel } from '../text/plain-text.ts';
import { estimate, type Tokenizer } from '../tokens/estimate.ts';
import { type ConfigEntry, type ResolvedConfig, serverKey } from './config.ts';
import type { ConfigFiles } from './config-files.ts';

export type Count = (text: string) => number;

export const estimateFor =
  (tokenizer: Tokenizer): Count =>
  (text) =>
    estimate({ texts: [text] })[tokenizer];

export interface ModelChoice {
  /** Named by the user, or that of the session on screen. */
  model?: string;
  /** The client's profile, where it has such a thing. */
  profile?: string;
  /** Laid over the client's settings, to see what they would do. */
  settings?: Fields;
  windowFor?(model: string): number | undefined;
  /** For OpenAI's models. The live view does without it: the tokenizer would double its memory. */
  countExactly?: Count;
  /** That of the folder's last session. It costs a read, so it is asked for only where the settings leave something open. */
  lastSetup(): Setup | null;
}

export type Resolution = Omit<ResolvedConfig, 'harness' | 'flaws' | 'sources'>;

/** What a harness would load in the working folder, from files alone. */
export interface Resolver {
  resolve(files: ConfigFiles, choice: ModelChoice): Resolution;
  /** The instruction files that are in a start-up payload which the client does not record. */
  unrecordedMemory?(files: ConfigFiles, model: string): ConfigEntry[];
}

export function chooseModel(choice: ModelChoice, configured: string, usual: string): [model: string, source: string] {
  if (choice.model) return [toLabel(choice.model), 'as named, or as in the session'];
  if (configured) return [toLabel(configured), "from the client's settings"];
  const last = choice.lastSetup()?.model;
  return last ? [last, "as in this folder's last session"] : [usual, "the client's default"];
}

/** An instruction file, where `sent` is its text as the model gets it. */
export function memoryEntry(
  files: ConfigFiles,
  path: string,
  scope: string,
  sent: string,
  count: Count,
  isOnDemand = false,
): ConfigEntry {
  const tokens = count(sent);
  return {
    kind: 'memory',
    name: files.nameOf(path),
    key: path,
    path,
    scope,
    loading: isOnDemand ? 'on-demand' : 'always',
    tokens: isOnDemand ? 0 : tokens,
    onDemandTokens: isOnDemand ? tokens : null,
    digest: digestOf([sent]),
    modifiedAt: files.stat(path)?.mtimeMs,
  };
}

export const notLoaded = (entry: ConfigEntry, note: string): ConfigEntry => ({
  ...entry,
  loading: 'never',
  tokens: 0,
  listing: undefined,
  note,
});

/** Only a server's name leaves this function: its arguments, environment and headers may be secrets. */
export function mcpEntry(
  name: string,
  definition: Fields,
  path: string,
  scope: string,
  isDeferred: boolean,
): ConfigEntry {
  return {
    kind: 'mcp',
    name: toLabel(name),
    key: serverKey(name),
    path,
    scope,
    loading: isDeferred ? 'on-demand' : 'always',
    tokens: null,
    onDemandTokens: null,
    note: isDeferred ? 'schemas deferred; names and instructions are sent' : 'schemas loaded up front',
    digest: digestOf([
      JSON.stringify(definition, (_key, value) => (typeof value === 'bigint' ? String(value) : value)),
    ]),
  };
}

export const lineCount = (text: string): number => text.trim().split('\n').length;
