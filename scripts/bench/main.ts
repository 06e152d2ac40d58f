// Times ctxtop against its targets, as ratios within one run.
//   npm run bench [-- --small FILE --large FILE --folder FOLDER --only PATTERN]
// The files are Claude Code transcripts, and the folder is laid out as ~/.claude/projects. They are never changed.
import { copyFileSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { once } from '../../src/collections/memoize.ts';
import { filesUnder } from '../../src/platform/files.ts';
import { put, removeScratch, scratchFolder } from '../../test/support/scratch.ts';
import { BIN } from '../../test/support/terminal.ts';
import { appendRequest, writeConfig, writeOldSessions, writeRollout, writeSession } from './input.ts';
import {
  appendMs,
  busyPercent,
  endure,
  firstFrameMs,
  keyMs,
  residentMegabytes,
  withBoard,
  withLiveView,
} from './live.ts';
import { cpuMs, peakMegabytes, type Run, timesOf } from './measure.ts';

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { small: text, large: text, folder: text, only: text } });
const home = scratchFolder();
process.on('exit', removeScratch);

function sessionOf(name: 'small' | 'large', megabytes: number): string {
  const path = writeSession(home, name, name, values[name] ? 0 : megabytes);
  if (values[name]) copyFileSync(values[name], path);
  return path;
}

function manySessions(count: number, megabytes: number): string {
  const own = scratchFolder();
  mkdirSync(join(own, '.claude'));
  if (values.folder) symlinkSync(resolve(values.folder), join(own, '.claude/projects'));
  else
    for (let index = 0; index < count; index++)
      writeSession(own, `project${index % 25}`, `s${index}`, megabytes, index);
  return own;
}

// Input is made when a row first needs it, so that --only is quick.
const INPUTS = {
  'Claude Code': [once(() => sessionOf('small', 1)), once(() => sessionOf('large', 100))],
  Codex: [once(() => writeRollout(home, 'codex-small', 1)), once(() => writeRollout(home, 'codex-large', 100))],
};
const [small, large] = INPUTS['Claude Code'];
const crowded = once(() => manySessions(1000, 1));
const configured = once(() => writeConfig(join(home, 'configured')));

const isWanted = (name: string) => new RegExp(values.only ?? '').test(name);

async function row(
  name: string,
  target: number | null,
  unit: string,
  measure: () => number | Promise<number>,
): Promise<void> {
  if (!isWanted(name)) return;
  const value = await measure();
  const verdict = target === null ? 'none' : `${target}${value > target ? ' (not met)' : ''}`;
  console.log(`| ${name} | ${value.toFixed(value < 3 ? 2 : value < 20 ? 1 : 0)} ${unit} | ${verdict} |`);
}

const PARSE_ONLY = join(import.meta.dirname, 'parse-only.js');
const node = () => cpuMs(['-e', '0'], { home, runs: 21 });
const overNode = (args: string[], run: Partial<Run> = {}) => cpuMs([BIN, ...args], { home, runs: 15, ...run }) / node();
const overParsing = (args: string[], paths: string[], run: Partial<Run> = {}) =>
  cpuMs([BIN, ...args], { home, runs: 5, ...run }) / cpuMs([PARSE_ONLY, ...paths], { home, runs: run.runs ?? 5 });
const withoutCache = (own: string) => ({
  home: own,
  before: () => rmSync(join(own, '.cache'), { recursive: true, force: true }),
});

console.log(
  `Node ${process.version}; node -e 0 takes ${node().toFixed(0)} ms\n\n| work | measured | target |\n|---|---|---|`,
);

for (const flags of [[], ['--json']]) {
  const named = (command: string) => `\`${[command, ...flags].join(' ')}\``;
  for (const [harness, [own, ownLarge]] of Object.entries(INPUTS)) {
    const name = `${named('report')}, ${harness}`;
    await row(`${name}, 1 MB`, 5, '× node', () => overNode(['report', own(), ...flags]));
    await row(`${name}, 100 MB`, 2, '× parse-only', () => overParsing(['report', ownLarge(), ...flags], [ownLarge()]));
    await row(`${name}, 100 MB, peak memory`, 150, 'MB', () =>
      peakMegabytes([BIN, 'report', ownLarge(), ...flags], { home }),
    );
  }
  const transcripts = () => filesUnder(join(crowded(), '.claude/projects'), (name) => name.endsWith('.jsonl'));
  for (const command of ['history', 'sessions']) {
    const name = `${named(command)}, 1 GB`;
    const first = once(() => timesOf([BIN, command, ...flags], { ...withoutCache(crowded()), runs: 3 }));
    const parsing = once(() => timesOf([PARSE_ONLY, ...transcripts()], { home, runs: 3 }));
    await row(`${name}, first run`, 0.5, '× parse-only', () => first().cpu / parsing().cpu);
    await row(`${name}, first run (wall)`, 0.33, '× parse-only', () => first().wall / parsing().wall);
    await row(`${name}, later runs`, 6, '× node', () => overNode([command, ...flags], { home: crowded() }));
  }
  const insights = ['insights', '--since', '90d', ...flags];
  await row(`${named('insights')}, 1 GB, first run`, 2, '× parse-only', () =>
    overParsing(insights, transcripts(), { ...withoutCache(crowded()), runs: 1 }),
  );
  await row(`${named('insights')}, 1 GB, later runs`, 15, '× node', () => overNode(insights, { home: crowded() }));
  await row(`${named('config')}, 400 files`, 9, '× node', () => overNode(['config', ...flags], { cwd: configured() }));
}
await row('`sessions --limit 30`, 1,000, first run', null, '× node', () =>
  overNode(['sessions', '--limit', '30'], withoutCache(crowded())),
);
const codexConfig = ['config', '--harness', 'codex'];
await row('`config`, Codex, 300 files, no sessions, first run', 9, '× node', () =>
  overNode(codexConfig, { ...withoutCache(configured()), cwd: configured(), runs: 3 }),
);
await row('`config`, Codex, 300 files, later runs', 9, '× node', () => overNode(codexConfig, { cwd: configured() }));

for (const [size, path] of [
  ['1 MB', small],
  ['100 MB', large],
] as const) {
  await row(`\`statusline\` after an append, ${size}`, 2.25, '× node', () => {
    const copy = put(join(home, `status-${size}.jsonl`), '');
    copyFileSync(path(), copy);
    return overNode(['statusline'], {
      input: JSON.stringify({ transcript_path: copy }),
      before: () => appendRequest(copy, 150_000),
      runs: 21,
    });
  });
}

const wide = { home, columns: 160, rows: 50 };
for (const [harness, [own]] of Object.entries(INPUTS)) {
  await row(
    `live: first frame, ${harness}, 1 MB (wall)`,
    12,
    '× node',
    async () => (await firstFrameMs([own()], wide)) / node(),
  );
}
await row('live: append to screen, 100 MB', 50, 'ms', () =>
  withLiveView([large()], wide, (terminal) => appendMs(terminal, large())),
);
const KEYS = { Context: '1z', Items: '2jk', Timeline: '3h', Cache: '4hl', Config: '5s', Sessions: '6jk' };
for (const [view, [open, ...keys]] of Object.entries(KEYS)) {
  await row(`live: key to screen, ${view}`, 50, 'ms', () =>
    withLiveView(
      [large()],
      { ...wide, home: view === 'Sessions' ? crowded() : home, cwd: configured() },
      async (terminal) => {
        if (view === 'Config') writeConfig(join(home, 'large'));
        terminal.type(open);
        await sleep(2500);
        return keyMs(terminal, keys.join(''));
      },
    ),
  );
}
const beside = { ...wide, cwd: join(home, 'small') };
await row('live: waiting on a warm cache', 0.5, '% of a core', () =>
  withLiveView([], small() && beside, async (terminal) => {
    await appendMs(terminal, small());
    return busyPercent(terminal, 60);
  }),
);
for (const [size, path] of [
  ['1 MB', small],
  ['100 MB', large],
] as const) {
  await row(`live: memory, ${size}`, 150, 'MB', () =>
    withLiveView([path()], wide, async (terminal) => {
      await appendMs(terminal, path());
      return residentMegabytes(terminal);
    }),
  );
}
for (const harness of ['Claude Code', 'Codex']) {
  const among = once(() => writeOldSessions(scratchFolder(), harness, 5000));
  const name = `live among 5,000 sessions, ${harness}`;
  const measure = (work?: () => void) =>
    withLiveView([], { ...wide, ...among() }, (terminal) => busyPercent(terminal, 30, work));
  await row(`${name}: waiting`, 0.5, '% of a core', () => measure());
  await row(`${name}: 4 appends a second`, 12, '% of a core', () => measure(among().append));
}
if (isWanted('board')) {
  const [percent, megabytes] = await withBoard(crowded(), 20, async (terminal) => [
    await busyPercent(terminal, 60),
    residentMegabytes(terminal),
  ]);
  await row('board, 20 running among 1 GB: waiting', 1, '% of a core', () => percent);
  await row('board, 20 running among 1 GB: memory', 200, 'MB', () => megabytes);
}
if (isWanted('endurance')) {
  const quarters = await withLiveView([], small() && beside, (terminal) => endure(terminal, small(), 20_000));
  for (const [index, name] of ['MB', 'descriptors', 'watches'].entries()) {
    console.log(
      `| endurance: ${name} after each 5,000 appends | ${quarters.map((figures) => Math.round(figures[index])).join(', ')} | flat |`,
    );
  }
  // Each request is kept for the Timeline. Only what a fresh process does not also hold would be a leak.
  await row('endurance: the same session, opened again', null, 'MB', () =>
    withLiveView([small()], wide, async (terminal) => residentMegabytes(terminal)),
  );
}
