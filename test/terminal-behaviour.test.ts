import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { notificationCode } from '../src/platform/terminal-codes.ts';
import { rowTarget } from '../src/render/primitives/line.ts';
import { Mouse, mouseEventsIn } from '../src/tui/mouse.ts';
import { workplace } from './support/live.ts';
import { put } from './support/scratch.ts';
import { BIN, Terminal } from './support/terminal.ts';

const ESCAPE = '\u001b';
const pasted = (text) => `${ESCAPE}[200~${text}${ESCAPE}[201~`;
const selectedRow = (terminal) => terminal.lines.find((line) => line.includes('▌'));

function placeOf(terminal, text) {
  const row = terminal.lines.findIndex((line) => line.includes(text));
  return `${terminal.lines[row].indexOf(text) + 1};${row + 1}`;
}
const click = (terminal, text) =>
  terminal.type(`${ESCAPE}[<0;${placeOf(terminal, text)}M${ESCAPE}[<0;${placeOf(terminal, text)}m`);

async function opened(args = [], options = {}, prepare = () => {}) {
  const place = workplace();
  place
    .log()
    .say()
    .read('first.ts', 90_000)
    .read('second.ts', 70_000)
    .read('third.ts', 50_000)
    .answer()
    .saveIn(place.home);
  const terminal = place.open(args, { columns: 120, rows: 36, ...options, ...prepare(place) });
  await terminal.shows('Window');
  return terminal;
}

test('a paste is never taken for keys, and goes to the filter while one is typed', async () => {
  const terminal = await opened();
  await expect.poll(() => terminal.emulator.modes.bracketedPasteMode).toBe(true);
  terminal.type(`${pasted('4 quit\nrm -rf x\n')}2`);
  await terminal.shows('Read ×3');
  terminal.type(`/${pasted(`second${ESCAPE}[2J\n`)}`);
  await terminal.shows((text) => text.includes('/second') && !text.includes('Start-up'));
  terminal.type('\rq');
  expect(await terminal.exited).toMatchObject({ exitCode: 0 });
  expect(terminal.emulator.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none' });
});

describe('the mouse', () => {
  test('selects a tab and a row, and the wheel moves', async () => {
    const terminal = await opened();
    expect(terminal.emulator.modes.mouseTrackingMode).toBe('vt200');
    click(terminal, 'Items');
    await terminal.shows('Read ×3');
    click(terminal, 'Read ×3');
    await terminal.shows(() => selectedRow(terminal)?.includes('Read ×3'));
    click(terminal, 'Read ×3');
    await terminal.shows('third.ts');
    click(terminal, 'third.ts');
    await terminal.shows(() => selectedRow(terminal)?.includes('third.ts'));
    terminal.type(`${ESCAPE}[<64;5;9M`);
    await terminal.shows(() => selectedRow(terminal)?.includes('second.ts'));
  });

  test('a report in the old form is not taken for keys', async () => {
    const terminal = await opened();
    terminal.type(`${ESCAPE}[M q!`);
    await sleep(100);
    terminal.type('4');
    await terminal.shows('Compact now');
  });

  test('a double click opens the row that it began on, and a report in a paste is none', () => {
    const [mouse, lines] = [new Mouse(), () => [[rowTarget(5, 80)]]];
    const [event, ...others] = mouseEventsIn(`j${ESCAPE}[<0;5;1M${pasted(`${ESCAPE}[<0;5;1M`)}`);
    expect(others).toEqual([]);
    expect([1, 2].map(() => mouse.keysFor(event, {}, lines))).toEqual([Array(5).fill('down'), ['enter']]);
  });

  test.each([
    ['a flag', ['--no-mouse'], undefined],
    ['the setting', [], ({ home }) => void put(join(home, '.config/ctxtop/config.json'), { version: 1, mouse: false })],
  ])('is left to the terminal by %s', async (_name, args, prepare) => {
    expect((await opened(args, {}, prepare)).emulator.modes.mouseTrackingMode).toBe('none');
  });
});

describe.skipIf(process.platform === 'win32')('under a shell', () => {
  function shell() {
    const { home, cwd } = workplace();
    const terminal = new Terminal(['-i'], { home, cwd, program: 'bash', bin: '--norc', env: { PS1: 'ready> ' } });
    onTestFinished(() => terminal.close());
    return { terminal, home, demo: `'${process.execPath}' '${BIN}' demo --at 20` };
  }

  test('Ctrl-Z gives the terminal back, and fg draws again at its new size', async () => {
    const { terminal, demo } = shell();
    let title = '';
    terminal.emulator.onTitleChange((next) => (title = next));
    terminal.type(`${demo}\r`);
    await terminal.shows('DEMO');
    await expect.poll(() => title).toMatch(/demo$/);
    terminal.type('\u001a');
    await terminal.shows(/Stopped[\s\S]*ready>/);
    expect(title).toBe('');
    expect([terminal.emulator.buffer.active.type, terminal.emulator.modes.mouseTrackingMode]).toEqual([
      'normal',
      'none',
    ]);
    terminal.type('bg\r');
    await sleep(300);
    expect(terminal.emulator.modes.mouseTrackingMode).toBe('none');
    terminal.resize(110, 30);
    terminal.type('fg\r');
    await terminal.shows(() => terminal.lines[0].includes('DEMO') && terminal.lines[29].indexOf('q quit') > 100);
    expect(terminal.emulator.modes.mouseTrackingMode).toBe('vt200');
    await expect.poll(() => title).toMatch(/demo$/);
    terminal.type('4');
    await terminal.shows('Compact now');
  });

  test('a closed terminal ends the process, even if no signal says so', async () => {
    const { terminal, home, demo } = shell();
    terminal.type(`(trap '' HUP; ${demo}; echo over > '${home}/ended')\r`);
    await terminal.shows('DEMO');
    terminal.process.destroy();
    await expect.poll(() => readFileSync(join(home, 'ended'), 'utf8'), { timeout: 10_000 }).toBe('over\n');
  });

  test("y uses the system's clipboard, and the advice stays in sight", async () => {
    let copy = '';
    const terminal = await opened([], {}, ({ home }) => {
      copy = join(home, 'copied');
      for (const name of ['wl-copy', 'pbcopy'])
        chmodSync(put(join(home, 'bin', name), `#!/bin/sh\ncat > '${copy}'\n`), 0o755);
      return { env: { PATH: join(home, 'bin') + delimiter + process.env.PATH, WAYLAND_DISPLAY: 'wayland-0' } };
    });
    terminal.type('y');
    await terminal.shows(/in the dumb zone[\s\S]*Copied\./);
    expect(readFileSync(copy, 'utf8')).toMatch(/^\/compact Keep the current task/);
    expect(terminal.output).not.toContain(']52;');
  });
});

test.each([
  [{ TERM_PROGRAM: 'iTerm.app' }, ']9;ctxtop: a, b'],
  [{ TERM_PROGRAM: 'ghostty', VTE_VERSION: '7600' }, ']9;ctxtop: a, b'],
  [{ TERM: 'xterm-kitty' }, ']99;;ctxtop: a, b'],
  [{ TERM_PROGRAM: 'vscode' }, ']99;;ctxtop: a, b'],
  [{ TERM: 'foot' }, ']777;notify;ctxtop;a, b'],
  [{ KONSOLE_VERSION: '240800' }, ']777;notify;ctxtop;a, b'],
  [{ TERM_PROGRAM: 'Apple_Terminal' }, ''],
  [{ WT_SESSION: 'x' }, ''],
])('a terminal with %j is notified in its own code', (variables, code) => {
  expect(notificationCode('a; b', variables)).toBe(code && `${ESCAPE}${code}\u0007`);
});
