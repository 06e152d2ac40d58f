import type { ContextOverview } from '../../analysis/context.ts';
import { type Bill, billFor, callsOf } from '../../analysis/cost/bill.ts';
import { type PriceKind, priceKindOf, priceNote, pricesFor } from '../../analysis/cost/prices-in-force.ts';
import type { LoadedSession } from '../../reading/loaded-session.ts';
import type { Page } from '../../render/pages/page.ts';
import { drawCacheLine } from '../../render/panels/cache-line.ts';
import { drawGridAndLegend, drawGrowthAndLargest, TWO_COLUMNS_FROM_WIDTH } from '../../render/panels/context-view.ts';
import { drawGrid } from '../../render/panels/grid.ts';
import { drawGrowth } from '../../render/panels/growth-chart.ts';
import { drawHeadline, drawWindowHeading } from '../../render/panels/headline.ts';
import { drawLargest } from '../../render/panels/largest.ts';
import { drawLegend, legendHeight } from '../../render/panels/legend.ts';
import { drawLimitLines } from '../../render/panels/limits.ts';
import { billCell, unpricedNote } from '../../render/panels/misses.ts';
import { drawMissingSubagents, subagentBill } from '../../render/panels/subagents.ts';
import { clip, type Line, muted, wrapParts } from '../../render/primitives/line.ts';
import { formatLimit, formatMoment, plural } from '../../text/format.ts';
import { projectName } from '../../text/plain-text.ts';
import { postMortemLines } from './post-mortem.ts';
import { placeIn, type Report } from './report.ts';
import { summaryOf } from './summary.ts';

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

function notes(
  { skippedLines }: LoadedSession,
  context: ContextOverview,
  priceKind: PriceKind,
  { unpricedRequests }: Bill,
): string {
  const { fadingFrom, dumbFrom } = context;
  return [
    `~ marks an estimate. ${priceNote(priceKind)} Zones are a rule of thumb: fading from ${formatLimit(fadingFrom)}, dumb from ${formatLimit(dumbFrom)}.`,
    ...(unpricedRequests ? [unpricedNote(unpricedRequests)] : []),
    ...(skippedLines ? [`Skipped ${plural(skippedLines, 'damaged line')}.`] : []),
  ].join(' ');
}

export function reportPage(report: Report, width: number, hasLetters: boolean): Page {
  const { loaded, overview, limits } = report;
  const { subagents, missingSubagents, sideCalls } = report.related;
  const [{ session, harness }, place] = [loaded, placeIn(report)];
  const { context } = overview;
  const count = context.requests.length;
  const position =
    count < session.requests.length ? `request ${count} of ${session.requests.length}` : plural(count, 'request');
  const [first, last] = [context.requests[0], context.requests.at(-1)];
  const calls = [...callsOf(context.requests), ...sideCalls];
  const bill = billFor(calls, context.inputs);
  const models = [
    ...(overview.options ? [context.moment.evidence.setup] : []),
    ...calls.filter((call) => pricesFor(call, context.inputs)),
    ...subagents.filter(({ usd }) => usd),
  ].map(({ model }) => model);
  const priceKind = priceKindOf(models, context.inputs.preferences);
  const lines = [
    ...wrapParts(width, [
      ...(place.id ? [[muted(place.id)]] : []),
      [muted(position)],
      ...(first && last ? [[muted(`${formatMoment(first.sentAt)} to ${formatMoment(last.answeredAt)}`)]] : []),
      ...(calls.length || first
        ? [
            [
              ...billCell(bill),
              muted(` at ${priceKind} prices`),
              ...(subagents.length ? [muted(', plus '), ...subagentBill(subagents), muted(' in subagents')] : []),
            ],
          ]
        : []),
    ]),
    ...drawMissingSubagents(missingSubagents, width),
    [],
    drawWindowHeading(context, width),
    drawHeadline(context, width),
    [],
    ...drawWindow(context, width, hasLetters),
    [],
    drawCacheLine(overview, width),
    ...drawLimitLines('Plan ', limits, overview.now, width),
    ...postMortemLines(overview, subagents, width, hasLetters),
  ];
  return {
    kind: 'report',
    project: projectName(place.cwd),
    title: session.title,
    harness: harness.name,
    model: context.model?.name ?? '',
    summary: summaryOf(
      context,
      bill,
      subagents.reduce((sum, { usd }) => sum + usd, 0),
    ),
    lines: lines.map((line) => clip(line, width)),
    notes: notes(loaded, context, priceKind, bill),
  };
}
