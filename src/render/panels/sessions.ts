import type { RowFigures, SessionRow } from '../../catalogue/session-rows.ts';
import { resolveModel } from '../../models/resolve.ts';
import { formatMinutes, formatSize } from '../../text/format.ts';
import { projectName, shortId } from '../../text/plain-text.ts';
import { clip, type Line, muted, strong, styled } from '../primitives/line.ts';
import type { Column } from '../primitives/table.ts';
import { ZONE_ROLES } from '../primitives/theme.ts';
import { activityMark } from './activity.ts';
import { tightCacheState } from './cache-line.ts';
import { billCell } from './misses.ts';
import { fillBar } from './status-line.ts';

export function sessionColumns(now: number, hasIds: boolean, width: number, isByCost = false): Column<SessionRow>[] {
  const isNarrow = width < (hasIds ? 78 : 62);
  const ofFigures = (cell: (figures: RowFigures) => Line) => (row: SessionRow) =>
    row.figures ? cell(row.figures) : [];
  return [
    ...(hasIds ? [{ title: 'Id', width: 13, cell: ({ id }: SessionRow) => [muted(shortId(id))] }] : []),
    {
      title: 'Project',
      least: isNarrow ? 19 : 11,
      cell: (row) => [
        ...(hasIds ? [activityMark(row.activity), ' '] : []),
        ...clip([strong(projectName(row.project))], isNarrow ? 8 : Infinity),
        ...(isNarrow ? [muted(': '), row.title()] : []),
      ],
    },
    ...(isNarrow ? [] : [{ title: 'Title', least: 22, cell: (row: SessionRow) => [row.title()] }]),
    { title: 'Branch', width: 16, rank: 8, cell: (row) => [muted(row.branch ?? '')] },
    { title: 'Agent', width: 6, rank: 7, cell: (row) => [muted(row.harness.name.split(' ')[0] ?? '')] },
    { title: 'Model', width: 13, rank: 6, cell: ofFigures(({ model }) => [model ? resolveModel(model).name : '']) },
    {
      title: 'Size',
      width: 7,
      isRight: true,
      cell: ({ figures }) => [
        figures ? styled(ZONE_ROLES[figures.zone], formatSize(figures.tokens, !figures.isMeasured)) : muted('?'),
      ],
    },
    {
      title: 'Fill',
      width: 8,
      rank: 4,
      cell: ofFigures((figures) => fillBar(figures.tokens, figures.window, figures, 8)),
    },
    { title: 'Zone', width: 7, rank: 5, cell: ofFigures(({ zone }) => [styled(ZONE_ROLES[zone], zone)]) },
    {
      title: 'Cache',
      width: 7,
      rank: 2,
      cell: ofFigures(({ cacheAt }) => {
        const clock = cacheAt(now);
        return clock.state === 'unknown'
          ? []
          : clock.state === 'cold'
            ? [muted('○ cold')]
            : tightCacheState(clock, now);
      }),
    },
    {
      title: 'Cost',
      width: 7,
      isRight: true,
      rank: isByCost ? 1 : 3.5,
      cell: ofFigures(({ bill, isMeasured }) => (isMeasured || bill().usd ? billCell(bill()) : [muted('?')])),
    },
    { title: 'Active', width: 7, isRight: true, rank: 3, cell: (row) => [muted(formatMinutes(now - row.lastActive))] },
  ];
}
