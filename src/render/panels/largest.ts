import { type ItemGroup, largestGroups } from '../../analysis/breakdown.ts';
import type { ContextOverview } from '../../analysis/context.ts';
import { memoize } from '../../collections/memoize.ts';
import type { Category } from '../../session/categories.ts';
import { formatSize } from '../../text/format.ts';
import { heading, type Line, muted, type Size, spread } from '../primitives/line.ts';
import { textWidth } from '../primitives/text-width.ts';
import { CATEGORY_NAMES } from '../primitives/theme.ts';
import { categoryMark } from './grid.ts';
import type { LegendOptions } from './legend.ts';

/** Drops the leading folders of a path that does not fit: its end says more. */
export function shortenPath(label: string, width: number): string {
  let text = label;
  for (let earlier = ''; textWidth(text) > width && text !== earlier; ) {
    earlier = text;
    text = text.replace(/^(\S+ )?(?:…\/)?\/?[^ /…]+\/(?=\S+$)/, '$1…/');
  }
  return text;
}

const largestOf = memoize((context: ContextOverview) => largestGroups(context.entries));

/** The user can ask for less of these, or switch them off. The others are the client's or the model's own. */
const CHANGEABLE: ReadonlySet<Category> = new Set([
  'toolResults',
  'toolCalls',
  'prompts',
  'memory',
  'skills',
  'agents',
  'mcp',
  'hooks',
]);

/** A label that names a call would otherwise appear twice, once for the call and once for its result. */
const QUALIFIERS: Partial<Record<Category, string>> = { toolCalls: ' (call)' };

export function drawGroup(
  { category, label, tokens, count, isEstimate }: ItemGroup,
  width: number,
  hasLetters: boolean,
): Line {
  const note = `${QUALIFIERS[category] ?? ''}${count > 1 ? ` ×${count}` : ''}`;
  const size = formatSize(tokens, isEstimate);
  const name = shortenPath(label, width - note.length - size.length - 3);
  const fits = textWidth(name) + note.length + size.length + 3 <= width;
  const mark = [categoryMark(category, hasLetters), ' ', name];
  return fits
    ? spread([...mark, muted(note)], [size], width)
    : spread(mark, [muted(note.trim() && `${note.trim()} `), size], width);
}

export function drawLargest(
  context: ContextOverview,
  { width, height }: Size,
  { hasLetters, selected }: LegendOptions,
): Line[] {
  const groups = largestOf(context)
    .filter((group) => (selected ? group.category === selected : CHANGEABLE.has(group.category)))
    .slice(0, Math.max(0, height - 1));
  return [
    heading('Largest', width, [muted(selected ? CATEGORY_NAMES[selected].name : 'that you can change')], []),
    ...groups.map((group) => drawGroup(group, width, hasLetters)),
  ];
}
