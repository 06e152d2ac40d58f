import { describeContext } from '../../analysis/context.ts';
import { zonesFor } from '../../analysis/zones.ts';
import { lastModel } from '../../catalogue/last-model.ts';
import { resolveConfig } from '../../catalogue/session-config.ts';
import { TokenCounts } from '../../catalogue/token-counts.ts';
import { alwaysLoadedTokens } from '../../config/config.ts';
import { findingsOf } from '../../config/findings.ts';
import { type JoinedEntry, joinWithSession } from '../../config/join.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { Failure } from '../../platform/failure.ts';
import { statIfAny } from '../../platform/files.ts';
import { type Invocation, inputsFor } from '../../reading/loaded-session.ts';
import { Transcript } from '../../reading/transcript.ts';
import { findNamedSession, surveyFolder } from '../shared/find-session.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { pageWidth, printJson, printLines } from '../shared/output.ts';
import { configJson } from './json.ts';
import { configLines } from './text.ts';

export interface ConfigOptions extends CommonOptions {
  model?: string;
  maxTokens?: number;
  all?: boolean;
}

/** That of the folder's latest session, or else the first. */
function likelyHarness(invocation: Invocation): Harness {
  const { harnesses } = invocation;
  return (harnesses.length > 1 && surveyFolder(invocation).best?.harness) || (harnesses[0] as Harness);
}

export async function config(sessionName: string | undefined, options: ConfigOptions): Promise<void> {
  const invocation = await prepare(options);
  const loaded =
    sessionName === undefined
      ? null
      : new Transcript(findNamedSession(sessionName, invocation), invocation.harnesses).readWhole();
  const context = loaded && describeContext(loaded.session, inputsFor(loaded, invocation));
  const harness = loaded?.harness ?? likelyHarness(invocation);
  const environment = { ...invocation.environment, cwd: loaded?.session.cwd ?? invocation.environment.cwd };
  if (loaded && !statIfAny(environment.cwd))
    throw new Failure(
      `this session's folder, ${environment.cwd}, is not on this machine; report shows what it carried`,
    );
  const model = options.model ?? context?.moment.evidence.setup.model ?? undefined;
  const counts = new TokenCounts(invocation.environment);
  const resolved = resolveConfig(harness, environment, {
    model,
    lastModel: () => lastModel(harness, environment),
    countExactly: counts.count,
    windowFor: (chosen) => invocation.preferences(chosen).window ?? (options.model ? undefined : context?.modelWindow),
  });
  counts.save();
  const entries: JoinedEntry[] =
    loaded && context ? joinWithSession(resolved.entries, context.entries, loaded.session.uses) : resolved.entries;
  const findings = findingsOf({ entries, flaws: resolved.flaws });
  if (options.json) printJson(configJson(resolved, entries, findings));
  else {
    const smartTokens = zonesFor(resolved.modelWindow, invocation.preferences(resolved.model)).fadingFrom;
    const page = {
      config: resolved,
      entries,
      findings,
      harnessName: harness.name,
      smartTokens,
      showsAll: options.all ?? false,
    };
    printLines(configLines(page, environment, pageWidth(), !invocation.look.hasColor), invocation.look);
  }
  const tokens = alwaysLoadedTokens(entries);
  if (tokens > (options.maxTokens ?? Infinity))
    throw new Failure(`${tokens} tokens load on every request, which is over the budget of ${options.maxTokens}`);
}
