import type { Surroundings } from '../../analysis/context.ts';
import { describeContext } from '../../analysis/context.ts';
import type { Overview } from '../../analysis/overview.ts';
import { overviewAt } from '../../analysis/overview.ts';
import { startupFilesOf } from '../../catalogue/session-config.ts';
import { Failure } from '../../platform/failure.ts';
import { hasUnrecordedMemory, type Subject, surroundingsOf } from '../../reading/loaded-session.ts';
import { foldPresent } from '../../reading/present-fold.ts';
import { readSubagents } from '../../reading/subagents.ts';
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
  subject: Subject,
  surroundings: Surroundings,
  options: Pick<ReportOptions, 'at' | 'now'>,
): Overview {
  const { session, source } = subject;
  const at = options.at === undefined ? undefined : session.requests[options.at - 1];
  if (options.at !== undefined && !at)
    throw new Failure(`--at ${options.at}: ${source.key} has ${plural(session.requests.length, 'request')}`);
  return overviewAt(describeContext(session, surroundings, at), options.now ?? at?.answeredAt ?? Date.now());
}

export async function report(name: string | undefined, options: ReportOptions): Promise<void> {
  const invocation = await prepare(options);
  const source = name === undefined ? findFolderSession(invocation) : findNamedSession(name, invocation);
  const subject =
    options.at === undefined
      ? foldPresent(source, invocation.harnesses)
      : new Transcript(source, invocation.harnesses).readWhole();
  const surroundings = surroundingsOf(subject, invocation);
  if (hasUnrecordedMemory(subject, surroundings))
    surroundings.startupFiles = startupFilesOf(subject, invocation.environment);
  const overview = review(subject, surroundings, options);
  const subagents = readSubagents(subject, surroundings, invocation).filter(
    ({ startedAt }) => options.at === undefined || startedAt <= overview.now,
  );
  if (options.json) return printJson(reportJson(subject, overview, subagents));

  printLines(reportLines(subject, overview, subagents, pageWidth(), !invocation.look.hasColor), invocation.look);
}
