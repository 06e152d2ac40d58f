import { type Situation, verdictsOn } from '../../analysis/advice/rules.ts';
import type { Limit } from '../../analysis/plan-limits.ts';
import { type Zones, zoneAt } from '../../analysis/zones.ts';
import { formatLimit, formatShare, formatSize } from '../../text/format.ts';
import { firstFitting, joinFitting, type Line, muted, strong, styled } from '../primitives/line.ts';
import { ZONE_ROLES } from '../primitives/theme.ts';
import { SEVERITY_ROLES } from './advice.ts';
import { briefCacheState } from './cache-line.ts';
import { briefLimit, pressingFirst } from './limits.ts';

/** How full the window is, each cell in the colour of its zone. */
export function fillBar(tokens: number, window: number, zones: Zones, cells: number): Line {
  const filled = Math.min(cells, Math.ceil((tokens / window) * cells));
  return Array.from({ length: cells }, (_, cell) =>
    cell < filled
      ? styled(ZONE_ROLES[zoneAt(Math.min(tokens, ((cell + 1) * window) / cells), zones)], '■')
      : styled('faint', '·'),
  );
}

export function drawStatusLine(situation: Situation, limits: readonly Limit[], width: number): Line {
  const { context, cache, now } = situation;
  const [advice] = verdictsOn(situation);
  const { tokens, isMeasured, window, isAssumed, zone } = context;
  const size = strong(formatSize(tokens, !isMeasured));
  const ofWindow = muted(`/${isAssumed ? '~' : ''}${formatLimit(window)} ${formatShare(tokens / window)}`);
  const zoneName = styled(ZONE_ROLES[zone], ` ${zone}`);
  const restWith = (shown: readonly Limit[]) => [
    cache.state !== 'unknown' && [muted('cache '), ...briefCacheState(cache, now)],
    advice ? [styled(SEVERITY_ROLES[advice.severity], advice.brief)] : null,
    ...shown.map((limit) => briefLimit(limit, now)),
  ];
  const [rest, shortRest] = [restWith(limits), restWith(pressingFirst(limits).slice(0, 1))];
  const bar = (cells: number) => [...fillBar(tokens, window, context, cells), ' '];
  const heads = [
    [...bar(10), size, ofWindow, zoneName],
    [...bar(5), size, ofWindow, zoneName],
    [...bar(5), size, zoneName],
  ];
  return firstFitting(
    width,
    ...heads.map((head) => joinFitting(Infinity, [head, ...rest])),
    joinFitting(Infinity, [heads.at(-1) ?? null, ...shortRest]),
    joinFitting(width, [[size, zoneName], ...shortRest]),
  );
}
