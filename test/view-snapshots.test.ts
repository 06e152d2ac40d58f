import { expect, test } from 'vitest';
import { paint } from '../src/render/primitives/paint.ts';
import { VIEWS } from '../src/tui/views/index.ts';
import { screenOf, withEveryView } from './support/screen.ts';
import { demoLog } from './support/tours.ts';

const SIZES = [
  { width: 40, height: 14 },
  { width: 80, height: 24 },
  { width: 160, height: 50 },
];
const STYLE = new RegExp(`${'\u001b'}\\[([\\d;]*)m`);
const KEYS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** The screen's text, then the same cells with a letter for each style, then what each letter stands for. */
function pictureOf(lines) {
  const letters = new Map([['0', ' ']]);
  const rows = lines.map((line) => {
    const pieces = ['0', ...paint(line, { colorDepth: 8, isAscii: false }).split(STYLE)];
    const row = { text: '', styles: '' };
    for (let at = 0; at < pieces.length; at += 2) {
      const [style, text] = pieces.slice(at, at + 2);
      if (!letters.has(style)) letters.set(style, KEYS[letters.size - 1]);
      row.text += text;
      row.styles += letters.get(style).repeat(text.length);
    }
    return row;
  });
  const legend = [...letters].slice(1).map(([style, letter]) => `${letter}=${style}`);
  return [...rows.map((row) => row.text), '', ...rows.map((row) => row.styles), '', legend.join(' ')]
    .map((text) => text.trimEnd())
    .join('\n');
}

test.each(VIEWS.map(({ id }, index) => [id, String(index + 1)]))('the %s view, with its colours', (id, key) => {
  const screen = withEveryView(screenOf(demoLog())).press(key);
  const pictures = SIZES.map((size) => `=== ${size.width}×${size.height}\n${pictureOf(screen.lines(size))}\n`);
  return expect(pictures.join('\n')).toMatchFileSnapshot(`snapshots/views/${id}.txt`);
});
