import type { AnalysisInputs } from '../../analysis/context.ts';
import { describeContext } from '../../analysis/context.ts';
import type { Overview } from '../../analysis/overview.ts';
import { overviewAt } from '../../analysis/overview.ts';
import { limitsAt } from '../../analysis/plan-limits.ts';
import { limitReadingsFor } from '../../catalogue/limit-readings.ts';
import { startupFilesOf } from '../../catalogue/session-config.ts';
import { Failure } from '../../platform/failure.ts';
import { hasUnrecordedMemory, inputsFor, type LoadedSession } from '../../reading/loaded-session.ts';
import { foldPresent } from '../../reading/present-fold.ts';
import { readRelatedFiles } from '../../reading/related-files.ts';
import { Transcript } from '../../reading/transcript.ts';
import { plural } from '../../text/format.ts';
import { findFolderSession, findNamedSession } from '../shared/find-session.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { pageWidth, printJson, printLines } from '../shared/output.ts';
import { reportJson } from './json.ts';
import { reportLines } from './text.ts';

export interface ReportOptions extends CommonOptions {
  at?: number;
  now?: number;
}

export function review(
  loaded: LoadedSession,
  inputs: AnalysisInputs,
  options: Pick<ReportOptions, 'at' | 'now'>,
  isOpen?: () => boolean,
): Overview {
  const { session, source } = loaded;
  const at = options.at === undefined ? undefined : session.requests[options.at - 1];
  if (options.at !== undefined && !at)
    throw new Failure(`--at ${options.at}: ${source.key} has ${plural(session.requests.length, 'request')}`);
  return overviewAt(describeContext(session, inputs, at), options.now ?? at?.answeredAt ?? Date.now(), isOpen);
}

export async function report(name: string | undefined, options: ReportOptions): Promise<void> {
  const invocation = await prepare(options);
  const source = name === undefined ? findFolderSession(invocation) : findNamedSession(name, invocation);
  const loaded =
    options.at === undefined
      ? foldPresent(source, invocation.harnesses)
      : new Transcript(source, invocation.harnesses).readWhole();
  const inputs = inputsFor(loaded, invocation);
  if (hasUnrecordedMemory(loaded, inputs)) inputs.startupFiles = startupFilesOf(loaded, invocation.environment);
  const overview = review(
    loaded,
    inputs,
    options,
    () => loaded.harness.running?.(invocation.environment)?.some(([id]) => id === loaded.session.id) ?? false,
  );
  const related = readRelatedFiles(loaded, inputs, invocation, options.at === undefined ? Infinity : overview.now);
  const readings = options.at === undefined ? limitReadingsFor(loaded, inputs.policy, invocation.environment) : [];
  const limits = limitsAt(readings, overview.now);
  if (options.json) return printJson(reportJson(loaded, overview, related, limits));

  printLines(reportLines(loaded, overview, related, limits, pageWidth(), !invocation.look.hasColor), invocation.look);
}
