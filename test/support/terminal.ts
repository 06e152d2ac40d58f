import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';

export const BIN = join(import.meta.dirname, '../../bin/ctxtop.js');

/** The built program in a real pseudo-terminal, with an emulator that keeps its screen. */
export class Terminal {
  output = '';

  constructor(
    args,
    { home, cwd = home, columns = 80, rows = 24, env = {}, nodeArgs = [], bin = BIN, program = process.execPath },
  ) {
    this.emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
    this.process = pty.spawn(program, [...nodeArgs, bin, ...args], {
      cols: columns,
      rows,
      cwd,
      env: {
        PATH: process.env.PATH,
        HOME: home,
        USERPROFILE: home,
        TERM: 'xterm-256color',
        LANG: 'C.UTF-8',
        TZ: 'UTC',
        ...env,
      },
    });
    this.process.onData((data) => {
      this.output += data;
      this.emulator.write(data);
    });
    this.exited = new Promise((resolve) =>
      this.process.onExit((exit) => {
        this.hasExited = true;
        this.emulator.write('', () => resolve(exit));
      }),
    );
  }

  /** What is visible. After a resize the emulator still holds the old cells past its width. */
  get lines() {
    const buffer = this.emulator.buffer.active;
    return Array.from(
      { length: this.emulator.rows },
      (_, row) => buffer.getLine(buffer.baseY + row)?.translateToString(true, 0, this.emulator.cols) ?? '',
    );
  }

  get text() {
    return this.lines.join('\n');
  }

  /** Waits until the screen shows `expected`: a text, a pattern, or a test of the whole screen. */
  async shows(expected, timeoutMs = 15_000) {
    const holds = (text) =>
      typeof expected === 'function'
        ? expected(text)
        : typeof expected === 'string'
          ? text.includes(expected)
          : expected.test(text);
    const deadline = performance.now() + timeoutMs;
    while (!holds(this.text)) {
      if (performance.now() > deadline) throw new Error(`The screen never showed ${expected}:\n${this.text}`);
      await sleep(2);
    }
  }

  type(keys) {
    this.process.write(keys);
  }

  resize(columns, rows) {
    this.emulator.resize(columns, rows);
    this.process.resize(columns, rows);
  }

  async close() {
    if (!this.hasExited) this.process.kill('SIGKILL');
    await this.exited;
  }
}
