import type { ResolvedConfig } from '../../audit/config.ts';
import type { Environment } from '../../io/environment.ts';
import type { StartupFile } from '../../session/startup-files.ts';
import type { Harness } from '../harness.ts';
import type { Subject } from '../subject.ts';
import { ConfigFiles } from './config-files.ts';
import type { ModelChoice } from './resolver.ts';

export function resolveConfig(harness: Harness, environment: Environment, choice: ModelChoice): ResolvedConfig {
  const files = new ConfigFiles(environment);
  const resolution = harness.config.resolve(files, choice);
  return { ...resolution, harness: harness.id, flaws: files.flaws, sources: [...files.sources] };
}

/** The instruction files inside a session's unrecorded start-up payload, if they have not changed since it began. */
export function startupFilesOf({ session, harness }: Subject, environment: Environment): StartupFile[] {
  const [first] = session.requests;
  if (!first || !session.cwd) return [];
  const entries =
    harness.config.unrecordedMemory?.(new ConfigFiles({ ...environment, cwd: session.cwd }), first.model) ?? [];
  return entries
    .filter(({ loading, modifiedAt = Infinity }) => loading === 'always' && modifiedAt < first.sentAt)
    .map(({ name, path, tokens }) => ({ label: name, path, tokens: tokens ?? 0 }));
}
