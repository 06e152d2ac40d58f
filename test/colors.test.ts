import { expect, test } from 'vitest';
import { paletteColor } from '../scripts/terminal-image.ts';
import { paint } from '../src/render/primitives/paint.ts';
import { STYLES } from '../src/render/primitives/theme.ts';

const channelsOf = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** As WCAG 2 defines it. */
function contrast(...pair) {
  const [darker, lighter] = pair
    .map((hex) => {
      const [red, green, blue] = channelsOf(hex).map((value) =>
        value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    })
    .sort((a, b) => a - b);
  return (lighter + 0.05) / (darker + 0.05);
}

const DEPTHS = [
  ['any colour', ([hex]) => hex],
  ['256 colours', ([, index]) => paletteColor(index)],
];
const BACKGROUNDS = ['#ffffff', '#000000', '#1e1e1e'];
const styles = Object.entries(STYLES).filter(([, { text }]) => text);

test.each(DEPTHS)('with %s, text has 3:1 on light and dark, and 4.5:1 on a badge', (_name, hexOf) => {
  expect(contrast('#ffffff', '#000000')).toBeCloseTo(21);
  const weak = styles.filter(([, { text, background }]) =>
    background
      ? contrast(hexOf(text), hexOf(background)) < 4.5
      : BACKGROUNDS.some((behind) => contrast(hexOf(text), behind) < 3),
  );
  expect(weak.map(([role]) => role)).toEqual([]);
});

test.each(DEPTHS)('with %s, the categories that are usually largest lie far apart', (_name, hexOf) => {
  const largest = ['toolResults', 'toolCalls', 'thinking', 'replies', 'startup'];
  const distance = (...roles) => {
    const [a, b] = roles.map((role) => channelsOf(hexOf(STYLES[role].text)));
    return Math.hypot(...a.map((value, index) => value - b[index]));
  };
  expect(largest.flatMap((a) => largest.filter((b) => a < b && distance(a, b) < 100).map((b) => [a, b]))).toEqual([]);
});

test('with 16 colours, only basic codes are sent, and no bare text is black or white', () => {
  for (const [role, { background }] of styles) {
    const codes = /\[([\d;]+)m/.exec(paint([{ role, text: 'x' }], { colorDepth: 4 }))[1].split(';');
    const allowed = background ? /^(1|30|97|4[1-6])$/ : /^([12]|3[1-69]|9[0-6])$/;
    expect({ role, others: codes.filter((code) => !allowed.test(code)) }).toEqual({ role, others: [] });
  }
});
