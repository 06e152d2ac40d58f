import type { Gauge } from '../analysis/gauge.ts';
import type { StartupFile } from '../analysis/startup-files.ts';
import { once } from '../collections/memoize.ts';
import type { ResolvedConfig } from '../config/config.ts';
import { ConfigFiles } from '../config/config-files.ts';
import type { ModelChoice } from '../config/resolver.ts';
import { environmentOf } from '../harnesses/accounts.ts';
import type { Harness } from '../harnesses/harness.ts';
import type { Environment } from '../platform/environment.ts';
import type { Invocation } from '../reading/invocation.ts';
import type { LoadedSession } from '../reading/loaded-session.ts';
import { lastSetup } from './last-setup.ts';

export interface ConfigRequest extends Pick<ModelChoice, 'model' | 'profile' | 'countExactly'> {
  /** Where the client would start. */
  cwd: string;
  /** The key of the session, which tells whose account it is. */
  key?: string;
  /** The session that the config is for. It gives the model and its window, unless a model is named. */
  gauge?: Gauge | null;
}

export function resolveConfig(
  harness: Harness,
  { cwd, key = '', gauge, model, profile, countExactly }: ConfigRequest,
  invocation: Invocation,
): ResolvedConfig {
  const environment = { ...environmentOf(harness, invocation.environment, key), cwd };
  const choice: ModelChoice = {
    model: model ?? gauge?.moment.evidence.setup.model ?? undefined,
    lastSetup: once(() => lastSetup(harness, environment)),
    windowFor: (chosen) => invocation.preferences(chosen).window ?? (model ? undefined : gauge?.modelWindow),
    profile,
    countExactly,
  };
  const files = new ConfigFiles(environment);
  const resolution = harness.config.resolve(files, choice);
  return { ...resolution, harness: harness.id, flaws: files.flaws, sources: [...files.sources] };
}

/** The instruction files inside a session's unrecorded start-up payload, if they have not changed since it began. */
export function startupFilesOf({ session, harness, source }: LoadedSession, environment: Environment): StartupFile[] {
  const [first] = session.requests;
  if (!first || !session.cwd) return [];
  const entries =
    harness.config.unrecordedMemory?.(
      new ConfigFiles({ ...environmentOf(harness, environment, source.key), cwd: session.cwd }),
      first.model,
    ) ?? [];
  return entries
    .filter(({ loading, modifiedAt = Infinity }) => loading === 'always' && modifiedAt < first.sentAt)
    .map(({ name, path, tokens }) => ({ label: name, path, tokens: tokens ?? 0 }));
}
