import { createRequire } from 'node:module';
import { type RenderedImage, Resvg } from '@resvg/resvg-js';
import type { IBufferCell, Terminal } from '@xterm/headless';

const CELL = { width: 9.6, height: 20, fontSize: 16, baseline: 15 };
const PADDING = 16;
const THEMES = { dark: { background: '#14161b', text: '#d8dee9' }, light: { background: '#ffffff', text: '#24292f' } };
export type Theme = keyof typeof THEMES;

const font = (name: string) => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`);

/** Those of GNOME Terminal. */
const BASIC_COLORS =
  '171421 c01c28 26a269 a2734c 12488b a347ba 2aa1b3 d0cfcc 5e5c64 f66151 33d17a e9ad0c 2a7bde c061cb 33c7de ffffff'.split(
    ' ',
  );

export function paletteColor(index: number): string {
  if (index < 16) return `#${BASIC_COLORS[index]}`;
  const level = (step: number) => (step ? 55 + step * 40 : 0);
  const channels =
    index >= 232
      ? Array(3).fill(8 + (index - 232) * 10)
      : [36, 6, 1].map((unit) => level(Math.floor((index - 16) / unit) % 6));
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

/** Terminals draw block and line characters to fill their cell, which a font's glyphs do not. */
function blockShape(character: string): [x: number, y: number, width: number, height: number] | undefined {
  const eighths = [...'▁▂▃▄▅▆▇█'].indexOf(character) + 1;
  if (eighths) return [0, 1 - eighths / 8, 1, eighths / 8];
  const shapes = {
    '▎': [0, 0, 0.25, 1],
    '│': [0.42, 0, 0.16, 1],
    '─': [0, 0.48, 1, 0.05],
    '━': [0, 0.42, 1, 0.16],
    '▀': [0, 0, 1, 0.5],
  };
  return shapes[character];
}

const colorOf = (value: number, isRgb: boolean) =>
  isRgb ? `#${value.toString(16).padStart(6, '0')}` : paletteColor(value);

function drawCell(cell: IBufferCell, left: number, top: number, theme: Theme): string {
  const colors = [
    (cell.isFgDefault() ? THEMES[theme].text : colorOf(cell.getFgColor(), cell.isFgRGB())) + (cell.isDim() ? '88' : ''),
    cell.isBgDefault() ? '' : colorOf(cell.getBgColor(), cell.isBgRGB()),
  ];
  const [text, background] = cell.isInverse() ? [colors[1] || THEMES[theme].background, colors[0]] : colors;
  const rectangle = (fill: string, [x, y, width, height]: number[]) =>
    `<rect shape-rendering="crispEdges" x="${left + x * CELL.width}" y="${top + y * CELL.height}" width="${width * CELL.width}" height="${height * CELL.height}" fill="${fill}"/>`;
  const character = cell.getChars().trim();
  const shape = blockShape(character);
  const escaped = character.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const glyph = shape
    ? rectangle(text, shape)
    : character &&
      `<text x="${left}" y="${top + CELL.baseline}" fill="${text}" font-weight="${cell.isBold() ? 700 : 400}">${escaped}</text>`;
  return (background ? rectangle(background, [0, 0, 1, 1]) : '') + glyph;
}

/** A picture of what an emulated terminal shows. */
export function terminalImage(terminal: Terminal, theme: Theme = 'dark', zoom = 1.25): RenderedImage {
  const buffer = terminal.buffer.active;
  const shapes = [];
  for (let row = 0; row < terminal.rows; row++) {
    for (let column = 0; column < terminal.cols; column++) {
      const cell = buffer.getLine(buffer.baseY + row)?.getCell(column);
      if (cell) shapes.push(drawCell(cell, PADDING + column * CELL.width, PADDING + row * CELL.height, theme));
    }
  }
  const [width, height] = [terminal.cols * CELL.width + 2 * PADDING, terminal.rows * CELL.height + 2 * PADDING];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="DejaVu Sans Mono" font-size="${CELL.fontSize}">
    <rect width="100%" height="100%" rx="10" fill="${THEMES[theme].background}"/>${shapes.join('')}</svg>`;
  const fontFiles = ['DejaVuSansMono', 'DejaVuSansMono-Bold', 'DejaVuSans'].map(font);
  return new Resvg(svg, { font: { loadSystemFonts: false, fontFiles }, fitTo: { mode: 'zoom', value: zoom } }).render();
}
