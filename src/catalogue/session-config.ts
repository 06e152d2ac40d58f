import type { StartupFile } from '../analysis/startup-files.ts';
import type { ResolvedConfig } from '../config/config.ts';
import { ConfigFiles } from '../config/config-files.ts';
import type { ModelChoice } from '../config/resolver.ts';
import type { Harness } from '../harnesses/harness.ts';
import type { Environment } from '../platform/environment.ts';
import type { LoadedSession } from '../reading/loaded-session.ts';

export function resolveConfig(harness: Harness, environment: Environment, choice: ModelChoice): ResolvedConfig {
  const files = new ConfigFiles(environment);
  const resolution = harness.config.resolve(files, choice);
  return { ...resolution, harness: harness.id, flaws: files.flaws, sources: [...files.sources] };
}

/** The instruction files inside a session's unrecorded start-up payload, if they have not changed since it began. */
export function startupFilesOf({ session, harness }: LoadedSession, environment: Environment): StartupFile[] {
  const [first] = session.requests;
  if (!first || !session.cwd) return [];
  const entries =
    harness.config.unrecordedMemory?.(new ConfigFiles({ ...environment, cwd: session.cwd }), first.model) ?? [];
  return entries
    .filter(({ loading, modifiedAt = Infinity }) => loading === 'always' && modifiedAt < first.sentAt)
    .map(({ name, path, tokens }) => ({ label: name, path, tokens: tokens ?? 0 }));
}
