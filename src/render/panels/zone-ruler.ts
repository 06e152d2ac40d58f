import type { Zone, Zones } from '../../analysis/zones.ts';
import { formatLimit } from '../../text/format.ts';
import { type Line, muted, styled } from '../primitives/line.ts';
import { ZONE_ROLES } from '../primitives/theme.ts';

/** The fading zone's rule is dashed, so that all three can be told apart without colour. */
const RULES: Record<Zone, string> = { smart: '━', fading: '┅', dumb: '━' };

/** Where each zone lies along a scale from 0 to `span` tokens, each with the longest name that it has room for. */
export function drawZoneRuler({ fadingFrom, dumbFrom }: Zones, span: number, width: number): Line {
  const columnAt = (tokens: number) => Math.min(width, Math.round((tokens / span) * width));
  const stretches: [Zone, from: number, to: number][] = [
    ['smart', 0, Math.min(fadingFrom, dumbFrom)],
    ['fading', Math.min(fadingFrom, dumbFrom), dumbFrom],
    ['dumb', dumbFrom, Infinity],
  ];
  return stretches.flatMap(([zone, from, to]): Line => {
    const [start, end] = [columnAt(from), columnAt(to)];
    const size = from ? formatLimit(from) : '';
    const names = size ? [`${zone} from ${size}`, `${zone} ${size}`, zone] : [`${zone} zone`, zone];
    const name = names.map((text) => `${start ? ' ' : ''}${text}`).find((text) => text.length <= end - start) ?? '';
    const last = ` ${formatLimit(span)}`;
    const scale = end === width && end - start - name.length > last.length + 2 ? last : '';
    const rest = end - start - name.length - scale.length;
    const rule = name && rest > 1 ? ` ${RULES[zone].repeat(rest - 1)}` : RULES[zone].repeat(rest);
    return [styled(ZONE_ROLES[zone], name + rule), muted(scale)];
  });
}
