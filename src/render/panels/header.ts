import { DOT, joinFitting, type Line, lineWidth, muted, spread, strong, styled } from '../primitives/line.ts';

export interface HeaderFacts {
  project: string;
  title: string;
  harness: string;
  model: string;
  cost?: Line;
  status?: Line;
  /** Set apart from the rest, such as DEMO. */
  flag?: string;
}

export const drawBrand = (flag: string | undefined): Line => [
  styled('brand', ' ctxtop '),
  ...(flag ? [styled('warningBadge', ` ${flag} `)] : []),
  ' ',
];

export function drawHeader(
  { project, title, harness, model, cost = [], status = [], flag }: HeaderFacts,
  width: number,
): Line {
  const brand = drawBrand(flag);
  const name = [...brand, strong(project), ...(project && title ? [DOT] : []), title];
  const room = width - Math.min(lineWidth(name), lineWidth(brand) + Math.max(project.length, width < 60 ? 0 : 24)) - 2;
  const wordings = [
    [[muted(harness)], [model], cost, status],
    [[model], cost, status],
    [cost, status],
  ].map((parts) => joinFitting(Infinity, parts));
  return spread(name, wordings.find((line) => lineWidth(line) <= room) ?? (width >= 28 ? status : []), width);
}
