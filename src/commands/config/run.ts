import { describeContext } from '../../analysis/context.ts';
import { readLastUses, withLastUses } from '../../catalogue/last-uses.ts';
import { resolveConfig } from '../../catalogue/session-config.ts';
import { TokenCounts } from '../../catalogue/token-counts.ts';
import { auditConfig } from '../../config/audit.ts';
import { alwaysLoadedTokens, isUsable } from '../../config/config.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { Failure } from '../../platform/failure.ts';
import { statIfAny } from '../../platform/files.ts';
import type { Invocation } from '../../reading/invocation.ts';
import { inputsFor } from '../../reading/loaded-session.ts';
import { Transcript } from '../../reading/transcript.ts';
import { findNamedSession, surveyFolder } from '../shared/find-session.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { pageWidth, printJson, printLines } from '../shared/output.ts';
import { progressBar } from '../shared/progress.ts';
import { configJson } from './json.ts';
import { configLines } from './text.ts';

export interface ConfigOptions extends CommonOptions {
  model?: string;
  profile?: string;
  maxTokens?: number;
  all?: boolean;
}

/** That of the folder's latest session, or else the first. */
function likelyHarness(invocation: Invocation): Harness {
  const { harnesses } = invocation;
  return (harnesses.length > 1 && surveyFolder(invocation).best?.harness) || (harnesses[0] as Harness);
}

export async function config(sessionName: string | undefined, options: ConfigOptions): Promise<void> {
  // Only Codex has profiles.
  const invocation = await prepare(options.profile ? { harness: 'codex', ...options } : options);
  const loaded =
    sessionName === undefined
      ? null
      : new Transcript(findNamedSession(sessionName, invocation), invocation.harnesses).readWhole();
  const context = loaded && describeContext(loaded.session, inputsFor(loaded, invocation));
  const harness = loaded?.harness ?? likelyHarness(invocation);
  const environment = { ...invocation.environment, cwd: loaded?.session.cwd ?? invocation.environment.cwd };
  if (loaded && !statIfAny(environment.cwd))
    throw new Failure(
      `this session's folder, ${environment.cwd}, is not on this machine; report shows what it was sent`,
    );
  const counts = new TokenCounts(environment);
  const request = {
    cwd: environment.cwd,
    key: loaded?.source.key,
    gauge: context,
    model: options.model,
    profile: options.profile,
    countExactly: counts.count,
  };
  const resolved = resolveConfig(harness, request, invocation);
  counts.save();
  const use = loaded && context ? { window: context.entries, uses: loaded.session.uses } : undefined;
  const lastUses = resolved.entries.some(isUsable)
    ? await readLastUses(harness, invocation, { onProgress: progressBar(invocation.look) })
    : null;
  const audit = auditConfig(withLastUses(resolved, lastUses), invocation.preferences, use);
  if (options.json) printJson(configJson(audit));
  else {
    const page = { ...audit, harnessName: harness.name, showsAll: options.all ?? false };
    printLines(configLines(page, environment, pageWidth(), invocation.look.colorDepth === 1), invocation.look);
  }
  const tokens = alwaysLoadedTokens(audit.entries);
  if (tokens > (options.maxTokens ?? Infinity))
    throw new Failure(`${tokens} tokens load on every request, which is over the budget of ${options.maxTokens}`);
}
