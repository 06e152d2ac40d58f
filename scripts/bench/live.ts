import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { orElse } from '../../src/platform/files.ts';
import { formatTokens } from '../../src/text/format.ts';
import { ctxtop } from '../../test/support/run.ts';
import { put } from '../../test/support/scratch.ts';
import { Terminal } from '../../test/support/terminal.ts';
import { appendRequest } from './input.ts';
import { median } from './measure.ts';

export interface Place {
  home: string;
  cwd?: string;
  columns: number;
  rows: number;
}

const HAS_FIGURES = /\dk? \/ ~?[\d.]+[kM]/;

async function medianMs(runs: number, work: (run: number) => Promise<void>): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    await sleep(150);
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return median(times);
}

export async function withLiveView<T>(
  args: string[],
  place: Place,
  use: (terminal: Terminal) => Promise<T>,
): Promise<T> {
  const terminal = new Terminal(args, place);
  try {
    await terminal.shows(HAS_FIGURES, 120_000);
    return await use(terminal);
  } finally {
    await terminal.close();
  }
}

/** The board with the newest sessions of a home running. This process stands for each client. */
export async function withBoard<T>(home: string, running: number, use: (terminal: Terminal) => Promise<T>): Promise<T> {
  const registry = join(home, '.claude/sessions');
  for (const [index, { id, cwd }] of ctxtop(['sessions', '--json'], { home }).json.sessions.slice(0, running).entries())
    put(join(registry, `${index}.json`), {
      pid: process.pid,
      sessionId: id,
      cwd,
      status: 'idle',
      statusUpdatedAt: Date.now() - index * 7000,
    });
  const terminal = new Terminal(['board'], { home, columns: 160, rows: 50 });
  try {
    await terminal.shows(`${running} running`);
    return await use(terminal);
  } finally {
    await terminal.close();
    rmSync(registry, { recursive: true });
  }
}

export async function firstFrameMs(args: string[], place: Place): Promise<number> {
  const times = [];
  for (let run = 0; run < 7; run++) {
    const start = performance.now();
    times.push(await withLiveView(args, place, async () => performance.now() - start));
  }
  return median(times);
}

export const appendMs = (terminal: Terminal, path: string): Promise<number> =>
  medianMs(11, (run) => {
    const tokens = 101_100 + run * 1000;
    appendRequest(path, tokens);
    return terminal.shows(`${formatTokens(tokens)} /`);
  });

export const keyMs = (terminal: Terminal, keys: string): Promise<number> =>
  medianMs(11, (run) => {
    const before = terminal.text;
    terminal.type(keys.charAt(run % keys.length));
    return terminal.shows((text) => text !== before);
  });

const statusOf = (terminal: Terminal, file: string) => readFileSync(`/proc/${terminal.process.pid}/${file}`, 'utf8');
export const residentMegabytes = (terminal: Terminal): number =>
  Number(/VmRSS:\s*(\d+)/.exec(statusOf(terminal, 'status'))?.[1]) / 1024;

/** Resident megabytes, open descriptors and watches. Linux only. */
export function footprint(terminal: Terminal): number[] {
  const descriptors = readdirSync(`/proc/${terminal.process.pid}/fdinfo`);
  const watches = descriptors.flatMap(
    (name) => orElse(() => statusOf(terminal, `fdinfo/${name}`), '').match(/^inotify/gm) ?? [],
  );
  return [residentMegabytes(terminal), descriptors.length, watches.length];
}

/** Appends with view changes and resizes. Returns the footprint after each quarter. */
export async function endure(terminal: Terminal, path: string, appends: number): Promise<number[][]> {
  const footprints = [];
  for (let count = 1; count <= appends; count++) {
    const tokens = 50_000 + (count % 2000) * 100;
    if (count % 2000 === 0)
      appendFileSync(
        path,
        `${JSON.stringify({ type: 'system', subtype: 'compact_boundary', uuid: `end-${count}` })}\n`,
      );
    appendRequest(path, tokens);
    if (count % 4 === 0) await sleep(10);
    if (count % 50 === 0) terminal.type(String(1 + ((count / 50) % 7)));
    if (count % 130 === 0) terminal.resize(60 + (count % 101), 20 + (count % 31));
    if (count % (appends / 4)) continue;
    terminal.type('1');
    await terminal.shows(`${formatTokens(tokens)} /`);
    await sleep(1500);
    footprints.push(footprint(terminal));
    terminal.output = '';
  }
  return footprints;
}

/** Percent of one core while nothing happens, or while `work` is done four times a second. Linux only. */
export async function busyPercent(terminal: Terminal, seconds: number, work?: () => void): Promise<number> {
  const centiseconds = () =>
    statusOf(terminal, 'stat')
      .split(') ')[1]
      .split(' ')
      .slice(11, 13)
      .reduce((sum, ticks) => sum + Number(ticks), 0);
  // V8 tidies its heap once, some seconds after the last burst of work.
  await sleep(15_000);
  const before = centiseconds();
  const timer = work && setInterval(work, 250);
  await sleep(seconds * 1000);
  clearInterval(timer);
  return (centiseconds() - before) / seconds;
}
