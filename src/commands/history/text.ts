import { CAUSES } from '../../analysis/cache/misses.ts';
import { priceNote } from '../../analysis/cost/prices-in-force.ts';
import type { History, Tally } from '../../catalogue/history.ts';
import { drawHeader } from '../../render/panels/header.ts';
import { shortenPath } from '../../render/panels/largest.ts';
import { billCell, unpricedNote } from '../../render/panels/misses.ts';
import {
  clip,
  heading,
  type Line,
  lineText,
  muted,
  prose,
  strong,
  styled,
  wrapParts,
} from '../../render/primitives/line.ts';
import { type Column, drawTable } from '../../render/primitives/table.ts';
import { formatDollars, formatMoment, formatShare, formatTokens, plural } from '../../text/format.ts';
import { homeRelative, projectName, shortId } from '../../text/plain-text.ts';

export interface HistoryPage extends History {
  unreadable: number;
  home: string;
  stores: readonly string[];
  since?: number;
}

const LISTED = { days: 31, projects: 10, sessions: 5 };

type Row = [name: string, Tally];

const share = (part: number, whole: number) => formatShare(whole ? part / whole : 0);
const costCell = ({ costUsd: usd, unpricedRequests }: Tally) => billCell({ usd, unpricedRequests });

/** The cost, with the part of it that misses caused set apart at its end. */
function costBar({ costUsd, missUsd }: Tally, most: number, width: number): Line {
  const cells = (usd: number) => Math.round((usd / most) * width) || 0;
  const lost = Math.min(cells(costUsd), cells(missUsd));
  return [styled('accent', '━'.repeat(cells(costUsd) - lost)), styled('danger', '╍'.repeat(lost))];
}

function tallyTable(
  title: string,
  note: string,
  rows: readonly Row[],
  name: Pick<Column<Row>, 'width' | 'least'>,
  width: number,
  hasBars = true,
): Line[] {
  const most = Math.max(...rows.map(([, tally]) => tally.costUsd));
  const columns: Column<Row>[] = [
    { title: '', ...name, cell: ([text], room) => [shortenPath(text, room)] },
    { title: 'Requests', width: 8, isRight: true, rank: 3, cell: ([, tally]) => [String(tally.requests)] },
    { title: 'Cost', width: 8, isRight: true, cell: ([, tally]) => costCell(tally) },
    {
      title: 'Miss cost',
      width: 9,
      isRight: true,
      cell: ([, tally]) => [tally.missUsd ? styled('danger', formatDollars(tally.missUsd)) : ''],
    },
    {
      title: 'Hits',
      width: 4,
      isRight: true,
      rank: 1,
      cell: ([, tally]) => [share(tally.cacheReadTokens, tally.promptTokens)],
    },
    {
      title: 'In dumb zone',
      width: 12,
      isRight: true,
      rank: 2,
      cell: ([, tally]) => [share(tally.dumbZoneRequests, tally.requests)],
    },
    ...(hasBars
      ? [{ title: '', least: 12, rank: 4, cell: ([, tally]: Row, room: number) => costBar(tally, most, room) }]
      : []),
  ];
  return [[], heading(title, width, [muted(note)]), ...drawTable(columns, rows, { width, height: rows.length + 1 })];
}

function causeTable({ causes, totals }: History, width: number): Line[] {
  const columns: Column<History['causes'][number]>[] = [
    { title: '', width: 11, cell: ([cause]) => [CAUSES[cause].name] },
    { title: 'Misses', width: 7, isRight: true, cell: ([, tally]) => [String(tally.misses)] },
    { title: 'Tokens', width: 8, isRight: true, rank: 1, cell: ([, tally]) => [formatTokens(tally.lostTokens)] },
    {
      title: 'Cost',
      width: 7,
      isRight: true,
      cell: ([, tally]) => [tally.missUsd ? formatDollars(tally.missUsd) : muted('?')],
    },
    {
      title: '',
      least: 12,
      rank: 2,
      cell: ([, tally], room) => costBar({ ...tally, costUsd: tally.missUsd } as Tally, totals.missUsd, room),
    },
  ];
  return causes.length
    ? [[], heading('Misses by cause', width), ...drawTable(columns, causes, { width, height: causes.length + 1 })]
    : [];
}

export function historyLines(page: HistoryPage, width: number): Line[] {
  const { totals, days, projects, sessions, unreadable, home } = page;
  const unread = unreadable ? ` ${plural(unreadable, 'file')} could not be read.` : '';
  const where = page.since ? `since ${formatMoment(page.since)}` : `in ${page.stores.join(', ')}`;
  if (!totals.requests && !totals.costUsd) return prose(`No requests were found ${where}.${unread}`, width);
  const some = (count: number, all: number, words: string) => (all > count ? `the ${words} ${count} of ${all}` : '');
  const worst = sessions
    .filter(({ tally }) => tally.misses)
    .slice(0, LISTED.sessions)
    .map((session): Row => [`${shortId(session.id)} ${projectName(session.cwd)} · ${session.title()}`, session.tally]);
  const unpriced = totals.unpricedRequests ? ` ${unpricedNote(totals.unpricedRequests)}` : '';
  return [
    drawHeader(
      {
        project: 'history',
        title: [...new Set([days[0]?.[0], days.at(-1)?.[0]])].join(' to '),
        harness: '',
        model: '',
      },
      width,
    ),
    [],
    ...wrapParts(width, [
      [
        strong(lineText(costCell(totals)).replace('?', 'No known price')),
        muted(` for ${plural(totals.requests, 'request')} in ${plural(sessions.length, 'session')}`),
      ],
      [share(totals.cacheReadTokens, totals.promptTokens), muted(' hits')],
      [
        styled(
          'danger',
          totals.misses && !totals.missUsd
            ? `${formatTokens(totals.lostTokens)} tokens`
            : formatDollars(totals.missUsd),
        ),
        muted(` lost to ${plural(totals.misses, 'miss', 'misses')}`),
      ],
      [share(totals.dumbZoneRequests, totals.requests), muted(' of requests in the dumb zone')],
    ]),
    ...tallyTable('By day', some(LISTED.days, days.length, 'latest'), days.slice(-LISTED.days), { width: 10 }, width),
    ...tallyTable(
      'By project',
      some(LISTED.projects, projects.length, 'most expensive'),
      projects.slice(0, LISTED.projects).map(([cwd, tally]) => [homeRelative(cwd, home) || 'unknown', tally]),
      { least: 24 },
      width,
    ),
    ...causeTable(page, width),
    ...(worst.length ? tallyTable('Worst sessions', 'by what misses cost', worst, { least: 16 }, width, false) : []),
    [],
    ...prose(
      `${priceNote(page.priceKind)} Subagents count with their session while their files exist, and a request that a fork repeats counts once.${unpriced}${unread}`,
      width,
    ),
  ].map((line) => clip(line, width));
}
