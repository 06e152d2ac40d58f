import { takeColumns, textWidth } from './text-width.ts';
import type { Role } from './theme.ts';

/** What a click on the next `width` columns does: as many presses of a key. */
export interface Target {
  key: string;
  times: number;
  width: number;
}

export type Span = string | { text: string; role: Role; target?: Target };
export type Line = readonly Span[];

export interface Size {
  width: number;
  height: number;
}

export const styled = (role: Role, text: string): Span => ({ text, role });
export const muted = (text: string): Span => styled('muted', text);
export const strong = (text: string): Span => styled('strong', text);
export const keyTarget = (key: string, width: number, times = 1): Span => ({
  text: '',
  role: 'muted',
  target: { key, times, width },
});
/** For a row that lies so many steps below the selected one. A click on that one opens it. */
export const rowTarget = (steps: number, width: number): Span =>
  keyTarget(steps ? (steps > 0 ? 'down' : 'up') : 'enter', width, Math.abs(steps) || 1);
export const spanText = (span: Span): string => (typeof span === 'string' ? span : span.text);
export const lineText = (line: Line): string => line.map(spanText).join('');
export const lineWidth = (line: Line): number => line.reduce((width, span) => width + textWidth(spanText(span)), 0);
export const spaces = (count: number): string => ' '.repeat(Math.max(0, count));
export const blankLines = (count: number): Line[] => Array.from({ length: Math.max(0, count) }, () => []);

const withText = (span: Span, text: string): Span => (typeof span === 'string' ? text : { text, role: span.role });

/** Cuts a line that is too wide, ending it with an ellipsis. */
export function clip(line: Line, width: number): Line {
  if (lineWidth(line) <= width) return line;
  const kept: Span[] = [];
  let room = width - 1;
  for (const span of room < 0 ? [] : line) {
    const text = spanText(span);
    if (textWidth(text) > room) return [...kept, withText(span, `${takeColumns(text, room)}…`)];
    kept.push(span);
    room -= textWidth(text);
  }
  return kept;
}

export function padEnd(line: Line, width: number): Line {
  const clipped = clip(line, width);
  return [...clipped, spaces(width - lineWidth(clipped))];
}

/** Puts `right` at the right edge; `left` gives way to it. */
export function spread(left: Line, right: Line, width: number): Line {
  const room = width - lineWidth(right);
  if (!right.length || room < 2) return clip(left, width);
  return [...padEnd(clip(left, room - 1), room), ...right];
}

/** The first wording that fits, or else the last one cut short. */
export function firstFitting(width: number, ...wordings: Line[]): Line {
  return wordings.find((line) => lineWidth(line) <= width) ?? clip(wordings.at(-1) ?? [], width);
}

export const DOT = muted(' · ');

/** Joins as many of the parts as fit, the most important first. */
export function joinFitting(width: number, parts: readonly (Line | false | null)[], separator: Span = DOT): Line {
  let line: Line = [];
  for (const part of parts) {
    if (!part || lineWidth(part) === 0) continue;
    const longer = line.length ? [...line, separator, ...part] : clip(part, width);
    if (lineWidth(longer) <= width) line = longer;
  }
  return line;
}

/** As `joinFitting`, but what does not fit goes on the next line. */
export function wrapParts(width: number, parts: readonly Line[]): Line[] {
  const lines: Line[] = [];
  for (const part of parts) {
    const longer = [...(lines.at(-1) ?? []), DOT, ...part];
    if (lines.length && lineWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(part);
  }
  return lines;
}

export function sideBySide(left: readonly Line[], leftWidth: number, gap: number, right: readonly Line[]): Line[] {
  return Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
    ...padEnd(left[row] ?? [], leftWidth),
    spaces(gap),
    ...(right[row] ?? []),
  ]);
}

/** A panel's heading: its title and a note, on a rule. */
export function heading(title: string, width: number, ...notes: Line[]): Line {
  const note = notes.length ? firstFitting(width - title.length - 2, ...notes) : [];
  const text = clip(lineWidth(note) ? [styled('heading', title), '  ', ...note] : [styled('heading', title)], width);
  const rest = width - lineWidth(text) - 1;
  return rest > 0 ? [...text, styled('faint', ` ${'─'.repeat(rest)}`)] : text;
}

/** Breaks text at spaces, or inside a word that is longer than a line. */
export function wrap(text: string, width: number, mostLines = Infinity): string[] {
  const lines: string[] = [];
  let rest = text;
  while (rest && width > 0 && lines.length < mostLines) {
    const fitting = takeColumns(rest, width);
    if (fitting.length < rest.length && lines.length === mostLines - 1)
      return [...lines, `${takeColumns(rest, width - 1)}…`];
    const space = fitting.length === rest.length ? -1 : rest.lastIndexOf(' ', fitting.length);
    const end = space > 0 ? space : Math.max(1, fitting.length);
    lines.push(fitting.slice(0, end));
    rest = rest.slice(space > 0 ? end + 1 : end);
  }
  return lines;
}

export const restyle = (role: Role, line: Line): Line => [styled(role, lineText(line))];

export const prose = (text: string, width: number, mostLines?: number): Line[] =>
  wrap(text, width, mostLines).map((line) => [muted(line)]);

/** What opens each line of a selectable row: its target, and a bar if it is the selected one. */
export const rowGutter = (steps: number, width: number): Line => [
  rowTarget(steps, width),
  steps ? ' ' : styled('accent', '▌'),
];
