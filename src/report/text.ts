import { drawCacheLine, priceKind } from '../draw/cache-line.ts';
import { drawGridAndLegend, drawGrowthAndLargest, TWO_COLUMNS_FROM_WIDTH } from '../draw/context-view.ts';
import { drawGrid } from '../draw/grid.ts';
import { drawGrowth } from '../draw/growth-chart.ts';
import { drawHeader, projectName } from '../draw/header.ts';
import { drawHeadline, drawWindowHeading } from '../draw/headline.ts';
import { drawLargest } from '../draw/largest.ts';
import { drawLegend, legendHeight } from '../draw/legend.ts';
import { clip, type Line, muted, wrap, wrapParts } from '../draw/line.ts';
import { billCell } from '../draw/misses.ts';
import { subagentBill } from '../draw/subagents.ts';
import type { Subagent } from '../harnesses/subagents.ts';
import type { Subject } from '../harnesses/subject.ts';
import type { ContextOverview } from '../session/context.ts';
import { billFor } from '../session/cost.ts';
import type { Overview } from '../session/overview.ts';
import { formatLimit, formatMoment, plural } from '../text/format.ts';
import { postMortemLines } from './post-mortem.ts';

const PANEL_HEIGHT = 9;

function drawWindow(context: ContextOverview, width: number, hasLetters: boolean): Line[] {
  const options = { hasLetters };
  const legend = { width, height: Math.max(10, legendHeight(context)) };
  const panel = { width, height: PANEL_HEIGHT };
  if (width >= TWO_COLUMNS_FROM_WIDTH)
    return [...drawGridAndLegend(context, legend, options), [], ...drawGrowthAndLargest(context, panel, options)];
  return [
    ...drawGrid(context, panel, options),
    ...drawLegend(context, legend, options),
    [],
    ...drawGrowth(context, panel),
    [],
    ...drawLargest(context, panel, options),
  ];
}

function notes({ skippedLines }: Subject, context: ContextOverview): string {
  const { fadingFrom, dumbFrom } = context;
  return [
    `~ marks an estimate. Dollars are ${priceKind(context) === 'list' ? 'API list' : 'your'} prices. Zones are a rule of thumb: fading from ${formatLimit(fadingFrom)}, dumb from ${formatLimit(dumbFrom)}.`,
    ...(skippedLines ? [`Skipped ${plural(skippedLines, 'damaged line')}.`] : []),
  ].join(' ');
}

export function reportLines(
  subject: Subject,
  overview: Overview,
  subagents: readonly Subagent[],
  width: number,
  hasLetters: boolean,
): Line[] {
  const { session, harness } = subject;
  const { context } = overview;
  const count = context.requests.length;
  const position =
    count < session.requests.length ? `request ${count} of ${session.requests.length}` : plural(count, 'request');
  const [first, last] = [context.requests[0], context.requests.at(-1)];
  const lines = [
    drawHeader(
      {
        project: projectName(session.cwd),
        title: session.title,
        harness: harness.name,
        model: context.model?.name ?? '',
      },
      width,
    ),
    ...wrapParts(width, [
      [muted(session.id)],
      [muted(position)],
      ...(first && last
        ? [
            [muted(`${formatMoment(first.sentAt)} to ${formatMoment(last.answeredAt)}`)],
            [
              ...billCell(billFor(context.requests, context.surroundings.preferences), count),
              muted(` at ${priceKind(context)} prices`),
              ...(subagents.length ? [muted(', plus '), ...subagentBill(subagents), muted(' in subagents')] : []),
            ],
          ]
        : []),
    ]),
    [],
    drawHeadline(context, width),
    [],
    drawWindowHeading(context, width),
    ...drawWindow(context, width, hasLetters),
    [],
    drawCacheLine(overview, width),
    ...postMortemLines(overview, subagents, width, hasLetters),
    [],
    ...wrap(notes(subject, context), width).map((text) => [muted(text)]),
  ];
  return lines.map((line) => clip(line, width));
}
