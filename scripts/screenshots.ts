// Writes screenshots/ and its animation from the demo, by running the built program in a pseudo-terminal.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Terminal } from '../test/support/terminal.ts';
import { animatedGif } from './animated-gif.ts';
import { type Theme, terminalImage } from './terminal-image.ts';

const [DUMB_ZONE, END] = [41, 49];
const ROOMY: [number, number] = [116, 36];

interface Shot {
  size: [number, number];
  at?: number;
  keys?: string;
  theme?: Theme;
}

const SHOTS: (Shot & { name: string })[] = [
  { name: 'context-160x50', size: [160, 50] },
  { name: 'context-80x24-light', size: [80, 24], theme: 'light' },
  { name: 'context-40x14', size: [40, 14] },
  { name: 'items', size: [116, 30], keys: '2j\rj' },
  { name: 'timeline', size: ROOMY, at: END, keys: '3m' },
  { name: 'cache', size: ROOMY, keys: '4' },
  { name: 'config', size: ROOMY, keys: '5' },
  { name: 'board', size: [140, 32], keys: '6' },
  { name: 'insights', size: [130, 36], keys: '8' },
  { name: 'subagents', size: [116, 18], keys: '7' },
];

const FILM: [number, number] = [104, 30];
const FRAMES: (Shot & { delayMs: number })[] = [
  ...Array.from({ length: 13 }, (_, step) => ({ size: FILM, at: 2 + step * 3, delayMs: 350 })),
  ...['', '2j\r', '3', '4', '5', '6', '8'].map((keys) => ({ size: FILM, keys, delayMs: 2500 })),
];

const home = mkdtempSync(join(tmpdir(), 'ctxtop-screenshots-'));
const save = (name: string, bytes: Uint8Array) =>
  writeFileSync(join(import.meta.dirname, '../screenshots', name), bytes);

async function take({ size: [columns, rows], at = DUMB_ZONE, keys = '', theme }: Shot, zoom?: number) {
  const terminal = new Terminal(['demo', '--at', String(at)], { home, columns, rows, env: { COLORTERM: 'truecolor' } });
  await terminal.shows('DEMO');
  for (const key of keys) {
    terminal.type(key);
    await sleep(150);
  }
  await sleep(300);
  const image = terminalImage(terminal.emulator, theme, zoom);
  await terminal.close();
  return image;
}

for (const shot of SHOTS) save(`${shot.name}.png`, (await take(shot)).asPng());
const frames = [];
for (const frame of FRAMES) frames.push({ image: await take(frame, 1), delayMs: frame.delayMs });
save('demo.gif', animatedGif(frames));
rmSync(home, { recursive: true });
