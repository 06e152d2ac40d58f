import { startupFilesOf } from '../harnesses/config/index.ts';
import { foldPresent } from '../harnesses/present-fold.ts';
import { readSubagents } from '../harnesses/subagents.ts';
import { hasUnrecordedMemory, type Subject, surroundingsOf } from '../harnesses/subject.ts';
import { Transcript } from '../harnesses/transcript.ts';
import { Failure } from '../io/failure.ts';
import { reportJson } from '../report/json.ts';
import { reportLines } from '../report/text.ts';
import type { Surroundings } from '../session/context.ts';
import { describeContext } from '../session/context.ts';
import type { Overview } from '../session/overview.ts';
import { overviewAt } from '../session/overview.ts';
import { plural } from '../text/format.ts';
import { findFolderSession, findNamedSession } from './find-session.ts';
import { type CommonOptions, prepare } from './options.ts';
import { pageWidth, printJson, printLines } from './output.ts';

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
