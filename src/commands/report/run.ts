import { type AnalysisInputs, describeContext } from '../../analysis/context.ts';
import { type Overview, overviewAt } from '../../analysis/overview.ts';
import { limitsAt } from '../../analysis/plan-limits.ts';
import { limitReadingsFor } from '../../catalogue/limit-readings.ts';
import { startupFilesOf } from '../../catalogue/session-config.ts';
import { Failure } from '../../platform/failure.ts';
import { isOpenInClient } from '../../reading/invocation.ts';
import { hasUnrecordedMemory, inputsFor, type LoadedSession } from '../../reading/loaded-session.ts';
import { foldPresent } from '../../reading/present-fold.ts';
import { readRelatedFiles } from '../../reading/related-files.ts';
import { Transcript } from '../../reading/transcript.ts';
import { plural } from '../../text/format.ts';
import { findFolderSession, findNamedSession } from '../shared/find-session.ts';
import { type CommonOptions, prepare } from '../shared/options.ts';
import { printJson } from '../shared/output.ts';
import { checkFormat, type PageOptions, printPage } from '../shared/print-page.ts';
import { reportJson } from './json.ts';
import { redacting, redactReport } from './redaction.ts';
import { reportPage } from './text.ts';

export interface ReportOptions extends CommonOptions, PageOptions {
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
  checkFormat(options);
  const prepared = await prepare(options);
  const invocation = options.redact ? { ...prepared, harnesses: prepared.harnesses.map(redacting) } : prepared;
  const source = name === undefined ? findFolderSession(invocation) : findNamedSession(name, invocation);
  const loaded =
    options.at === undefined
      ? foldPresent(source, invocation.harnesses)
      : new Transcript(source, invocation.harnesses).readWhole();
  const inputs = inputsFor(loaded, invocation);
  if (hasUnrecordedMemory(loaded, inputs))
    inputs.startupFiles = startupFilesOf(loaded, invocation.environment).map((file) =>
      options.redact ? { ...file, label: 'Memory files' } : file,
    );
  const overview = review(loaded, inputs, options, () =>
    isOpenInClient(loaded.harness, invocation.environment, loaded.session.id),
  );
  const related = readRelatedFiles(loaded, inputs, invocation, options.at === undefined ? Infinity : overview.now);
  const readings = options.at === undefined ? limitReadingsFor(loaded, inputs.policy, invocation.environment) : [];
  const whole = { loaded, overview, related, limits: limitsAt(readings, overview.now) };
  const shown = options.redact ? redactReport(whole) : whole;
  if (options.json) printJson(reportJson(shown));
  else printPage((width, hasLetters) => reportPage(shown, width, hasLetters), options, invocation.look);
}
