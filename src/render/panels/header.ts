import {
  DOT,
  joinFitting,
  type Line,
  lineWidth,
  muted,
  type Span,
  spread,
  strong,
  styled,
} from '../primitives/line.ts';

export interface HeaderFacts {
  project: string;
  title: string;
  harness: string;
  model: string;
  status?: Span;
  /** Set apart from the rest, such as DEMO. */
  flag?: string;
}

export const projectName = (cwd: string | null): string => cwd?.split(/[\\/]/).findLast(Boolean) ?? '';

export function drawHeader({ project, title, harness, model, status, flag }: HeaderFacts, width: number): Line {
  const brand = [styled('brand', ' ctxtop '), ...(flag ? [styled('warningBadge', ` ${flag} `)] : []), ' '];
  const name = [...brand, strong(project), ...(project && title ? [DOT] : []), title];
  const room = width - Math.min(lineWidth(name), lineWidth(brand) + Math.max(project.length, width < 60 ? 0 : 34)) - 2;
  const [state, ...facts] = [status ? [status] : [], model ? [model] : [], harness ? [muted(harness)] : []];
  const wordings = [[facts[1], facts[0], state], [facts[0], state], [state]].map((parts) =>
    joinFitting(
      Infinity,
      parts.map((part) => part ?? null),
    ),
  );
  return spread(name, wordings.find((line) => lineWidth(line) <= room) ?? (width >= 34 ? (state ?? []) : []), width);
}
