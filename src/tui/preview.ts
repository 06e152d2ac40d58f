import type { Preview, State } from '../live/store.ts';
import { clamp } from '../render/primitives/layout.ts';
import { heading, type Line, muted, type Size } from '../render/primitives/line.ts';
import { takeColumns } from '../render/primitives/text-width.ts';
import { MOVE_KEYS, moveBy } from './list.ts';
import type { Binding } from './view.ts';

let wrapped = { text: '', width: 0, lines: [''] };

/** Kept, because scrolling asks again with each key. Spaces are kept too: much of this is code. */
function linesOf(text: string, width: number): string[] {
  if (wrapped.text !== text || wrapped.width !== width) {
    const lines = text.split('\n').flatMap((line) => {
      const pieces = [];
      for (let at = 0; at < line.length || !pieces.length; ) {
        const piece = takeColumns(line.slice(at, at + width * 4), width);
        pieces.push(piece);
        at += piece.length || 1;
      }
      return pieces;
    });
    wrapped = { text, width, lines };
  }
  return wrapped.lines;
}

const lastScroll = (text: string, { width, height }: Size) =>
  Math.max(0, linesOf(text, Math.max(1, width)).length - height + 1);

export function drawPreview({ title, text, scroll }: Preview, { width, height }: Size): Line[] {
  const lines = linesOf(text, Math.max(1, width));
  const first = Math.min(scroll, lastScroll(text, { width, height }));
  const shown = lines.slice(first, first + height - 1);
  const place = `${first + 1}-${first + shown.length} of ${lines.length}`;
  const room = Math.max(8, width - place.length - 3);
  return [heading(takeColumns(title, room), width, [muted(place)]), ...shown.map((line) => [line])];
}

const isOpen = (state: State) => state.preview !== null;

export const PREVIEW_BINDINGS: Binding[] = [
  {
    keys: [...MOVE_KEYS, ' '],
    label: '↑↓',
    help: 'Scroll (or j, k; PgUp, PgDn, space; g, G)',
    hint: 'scroll',
    when: isOpen,
    run: ({ preview }, { key, size }) => ({
      preview: preview && {
        ...preview,
        scroll: clamp(
          preview.scroll + moveBy(key === ' ' ? 'pageDown' : key, size.height),
          0,
          lastScroll(preview.text, size),
        ),
      },
    }),
  },
  {
    keys: ['escape', 'enter', 'left', 'h'],
    label: 'esc',
    help: 'Close the preview',
    hint: 'close',
    when: isOpen,
    run: () => ({ preview: null }),
  },
];
