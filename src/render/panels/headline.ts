import type { ContextOverview } from '../../analysis/context.ts';
import type { Zone } from '../../analysis/zones.ts';
import { formatLimit, formatShare, formatSize, formatTokens, plural } from '../../text/format.ts';
import {
  DOT,
  firstFitting,
  heading,
  type Line,
  lineWidth,
  muted,
  type Span,
  spread,
  strong,
  styled,
} from '../primitives/line.ts';
import { ZONE_ROLES } from '../primitives/theme.ts';
import type { GridOptions } from './grid.ts';

const ZONE_NAMES: Record<Zone, string> = { smart: 'SMART ZONE', fading: 'FADING', dumb: 'DUMB ZONE' };

const zoneBadge = (zone: Zone): Span => styled(`${ZONE_ROLES[zone]}Badge`, ` ${ZONE_NAMES[zone]} `);

export function drawSize(
  { tokens, isMeasured, isFloor, window, isAssumed, zone }: ContextOverview,
  width: number,
): Line {
  const size = [
    strong(isFloor ? `>${formatTokens(tokens)}` : formatSize(tokens, !isMeasured)),
    muted(` / ${isAssumed ? '~' : ''}${formatLimit(window)}`),
  ];
  const share = formatShare(tokens / window);
  return firstFitting(
    width,
    [...size, `  ${share}`, muted(' used  '), zoneBadge(zone)],
    [...size, `  ${share}  `, zoneBadge(zone)],
    [...size, ' ', styled(ZONE_ROLES[zone], zone)],
    size,
  );
}

/** The distance to auto-compact, in wordings from long to short. */
export function forecastWordings({ compactAt, window, nextTokens, turnsToCompact }: ContextOverview): Line[] {
  if (compactAt === null) {
    const left = formatTokens(Math.max(0, window - nextTokens));
    return [
      [left, muted(' free'), DOT, muted('no auto-compact before that')],
      [left, muted(' free')],
    ];
  }
  if (nextTokens >= compactAt) return [[styled('danger', 'auto-compact is due')]];
  const left = formatTokens(compactAt - nextTokens);
  if (turnsToCompact === null)
    return [
      [left, muted(' to auto-compact')],
      [left, muted(' to auto')],
    ];
  const turns = turnsToCompact > 999 ? '999+ turns' : `~${plural(turnsToCompact, 'turn')}`;
  return [
    [left, muted(` to auto-compact at ${formatLimit(compactAt)}`), DOT, turns],
    [left, muted(' to auto-compact'), DOT, turns],
    [muted('auto-compact '), turns],
  ];
}

export function drawHeadline(context: ContextOverview, width: number): Line {
  const size = drawSize(context, width);
  const room = width - lineWidth(size) - 2;
  return spread(size, forecastWordings(context).find((line) => lineWidth(line) <= room) ?? [], width);
}

function whyEstimated({ isFloor, moment, categories }: ContextOverview): string {
  if (isFloor) return 'without the start-up part, which is not known yet';
  const hasReplies = categories.some(({ id, tokens }) => tokens && ['replies', 'toolCalls'].includes(id));
  return !moment.latest && hasReplies ? 'estimated: the client recorded no sizes' : 'estimated until the next request';
}

export function drawWindowHeading(
  context: ContextOverview,
  width: number,
  { isZoomed, isInPromptOrder }: Pick<GridOptions, 'isZoomed' | 'isInPromptOrder'> = {},
): Line {
  const { windowSource, isMeasured, window, modelWindow, ownGauge } = context;
  const size =
    window < modelWindow ? `${formatLimit(window)} of the model's ${formatLimit(modelWindow)}` : formatLimit(window);
  const states = [
    isZoomed && 'zoomed to the used part',
    isInPromptOrder && 'in prompt order',
    !isMeasured && whyEstimated(context),
  ];
  const flagged = states.flatMap((state) => (state ? [styled('warning', state), DOT] : []));
  const source = [...flagged, muted(`${size} tokens, ${windowSource}`)];
  // The ruler seldom has room to name this zone.
  const fading = styled('warning', `fading from ${formatLimit(context.fadingFrom)}`);
  const gauged = ownGauge
    ? [
        [...source, DOT, fading, DOT, muted(ownGauge)],
        [...source, DOT, muted(ownGauge)],
      ]
    : [];
  const wordings = [[...source, DOT, fading], source, [...flagged, muted(windowSource)], flagged.slice(0, -1)];
  return heading('Window', width, ...gauged, ...wordings);
}
