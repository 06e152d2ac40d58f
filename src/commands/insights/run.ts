import type { Insights } from '../../analysis/insights/insights.ts';
import { readInsights } from '../../catalogue/insights/read-insights.ts';
import { projectFinder } from '../../catalogue/projects.ts';
import { projectName, withoutControls } from '../../text/plain-text.ts';
import { type CommonOptions, type Prepared, prepare } from '../shared/options.ts';
import { printJson, printStoreFaults } from '../shared/output.ts';
import { checkFormat, type PageOptions, printPage } from '../shared/print-page.ts';
import { progressBar } from '../shared/progress.ts';
import { insightsJson } from './json.ts';
import { redactInsights } from './redaction.ts';
import { insightsPage } from './text.ts';

export interface PeriodOptions {
  since?: number;
  here?: boolean;
}

export function insightsFor(invocation: Prepared, { since, here = false }: PeriodOptions): Promise<Insights> {
  const query = { since, isHereOnly: here };
  return readInsights(invocation, query, { onProgress: progressBar(invocation.look) });
}

export async function insights(options: CommonOptions & PageOptions & PeriodOptions): Promise<void> {
  checkFormat(options);
  const invocation = await prepare(options);
  printStoreFaults(invocation);
  const found = await insightsFor(invocation, options);
  const shown = options.redact ? redactInsights(found) : found;
  const project =
    options.here && !options.redact
      ? projectName(projectFinder(invocation.environment)(invocation.environment.cwd))
      : '';
  if (options.json) printJson(insightsJson(shown));
  else printPage((width) => insightsPage(shown, withoutControls(project), width), options, invocation.look);
}
