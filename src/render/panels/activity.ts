import type { Activity } from '../../analysis/activity.ts';
import { formatRoughDuration } from '../../text/format.ts';
import { type Line, muted, type Span, styled } from '../primitives/line.ts';
import type { Role } from '../primitives/theme.ts';

const STYLES_BY_STATE: Record<Activity['state'], [Role, mark: string, name: string]> = {
  waiting: ['dangerBadge', '!', 'NEEDS YOU'],
  working: ['accent', '▸', 'working'],
  idle: ['good', '○', 'idle'],
  open: ['good', '○', 'open'],
  ended: ['muted', ' ', 'ended'],
};

/** One cell. Each state has a shape of its own. */
export function activityMark(activity: Activity | null): Span {
  const [role, mark] = STYLES_BY_STATE[activity?.state ?? 'ended'];
  return styled(role, mark);
}

/** The state and, where the client says, how long it has lasted. */
export function drawActivity({ state, since }: Activity, now: number): Line {
  const [role, mark, name] = STYLES_BY_STATE[state];
  const time = since === null ? '' : ` ${formatRoughDuration(now - since)}`;
  return state === 'waiting'
    ? [styled(role, ` ${name}${time} `)]
    : [styled(role, `${mark} ${name}`.trim()), muted(time)];
}
