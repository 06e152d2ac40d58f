import { drawHeader } from '../panels/header.ts';
import { clip, type Line, lineText, prose, type Span, spanText, wrap } from '../primitives/line.ts';

/** What a command prints, in a form from which each format is made. */
export interface Page {
  kind: string;
  /** These may be text from a transcript. */
  project: string;
  title: string;
  harness: string;
  model: string;
  /** A few plain sentences, with no text from a transcript. */
  summary: string;
  lines: readonly Line[];
  notes: string;
}

export interface Section {
  title: string;
  note: string;
  lines: Line[];
}

const isHeading = (span: Span | undefined) => typeof span === 'object' && span.role === 'heading';

/** A heading that has a line to itself starts a section. */
export function sectionsOf(lines: readonly Line[]): Section[] {
  const sections: Section[] = [{ title: '', note: '', lines: [] }];
  for (const line of lines) {
    const [first = '', ...rest] = line;
    if (isHeading(first) && !rest.some(isHeading))
      sections.push({ title: spanText(first), note: lineText(rest).replace(/─+$/, '').trim(), lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  const hasText = (line: Line) => lineText(line).trim() !== '';
  return sections
    .map(({ lines: own, ...rest }) => ({
      ...rest,
      lines: own.slice(Math.max(0, own.findIndex(hasText)), own.findLastIndex(hasText) + 1),
    }))
    .filter(({ title, lines: own }) => title || own.length);
}

export const pageLines = (page: Page, width: number): Line[] =>
  [
    drawHeader(page, width),
    [],
    ...wrap(page.summary, width).map((text) => [text]),
    [],
    ...page.lines,
    [],
    ...prose(page.notes, width),
  ].map((line) => clip(line, width));
