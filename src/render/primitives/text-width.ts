import { library } from '../../text/libraries.ts';

/** Latin text and the symbols that ctxtop draws with: one column each, with no need to find graphemes. */
const NARROW = /^[ -~\u00a1-\u00ac\u00ae-\u02ff\u2010-\u2027\u2190-\u2193\u2212\u23ce\u2500-\u25fc]*$/;

export const textWidth = (text: string): number =>
  NARROW.test(text) ? text.length : library('string-width').default(text);

let segmenter: Intl.Segmenter | undefined;

/** The longest start of `text` that fits, cut between graphemes. */
export function takeColumns(text: string, columns: number): string {
  if (NARROW.test(text)) return text.slice(0, Math.max(0, columns));
  segmenter ??= new Intl.Segmenter();
  let used = 0;
  // Segmenting costs time in the length of the whole string, and no grapheme of real text is this long.
  const start = text.slice(0, Math.max(0, columns) * 16);
  for (const { segment, index } of segmenter.segment(start)) {
    used += textWidth(segment);
    if (used > columns) return start.slice(0, index);
  }
  return start;
}
