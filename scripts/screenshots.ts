// Writes screenshots/ from the demo, by running the built program in a pseudo-terminal.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Terminal } from '../test/support/terminal.ts';
import { type Theme, terminalImage } from './terminal-image.ts';

const [DUMB_ZONE, END] = [41, 49];
const ROOMY: [number, number] = [116, 36];

const SHOTS: { name: string; size: [number, number]; at?: number; keys?: string; theme?: Theme }[] = [
  { name: 'context', size: ROOMY },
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

const home = mkdtempSync(join(tmpdir(), 'ctxtop-screenshots-'));
for (const { name, size, at = DUMB_ZONE, keys = '', theme } of SHOTS) {
  const terminal = new Terminal(['demo', '--at', String(at)], { home, columns: size[0], rows: size[1] });
  await terminal.shows('DEMO');
  for (const key of keys) {
    terminal.type(key);
    await sleep(150);
  }
  await sleep(300);
  writeFileSync(
    join(import.meta.dirname, `../screenshots/${name}.png`),
    terminalImage(terminal.emulator, theme).asPng(),
  );
  await terminal.close();
}
rmSync(home, { recursive: true });
