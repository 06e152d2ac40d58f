import { appendFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CodexLog } from './support/codex-log.ts';
import { skill } from './support/config.ts';
import { workplace } from './support/live.ts';
import { put } from './support/scratch.ts';

async function walk(terminal, ...steps) {
  for (const [keys, expected] of steps) {
    terminal.type(keys);
    await terminal.shows(expected);
  }
}

const ESCAPE = '\u001b';
const roomy = { columns: 120, rows: 36 };

test('Items: filter, drill down, and read an item from disk', async () => {
  const { home, log, open } = workplace();
  log()
    .say()
    .read('big.ts', 9000)
    .read('notes.md', 900, { text: `first line${ESCAPE}[2J\n${'filler\n'.repeat(200)}last line` })
    .read('big.ts', 9000)
    .answer()
    .saveIn(home);
  const terminal = open([], roomy);
  await walk(
    terminal,
    ['', 'Window'],
    ['2', /Dead weight +~9\.0k.*read again/],
    ['/notes\r', (text) => text.includes('/notes') && !text.includes('big.ts')],
    ['j\r', 'first line'],
    ['G', 'last line'],
    [ESCAPE, 'Dead weight'],
  );
  expect(terminal.output).not.toContain(`line${ESCAPE}[2J`);
});

test('Timeline: step to a compaction, see that moment in the grid, play, and return', async () => {
  const { home, log, open } = workplace();
  log().fill(80_000).compact().fill(40_000).saveIn(home);
  const terminal = open([], roomy);
  await walk(
    terminal,
    ['', '40.0k /'],
    ['3', 'Turns that grew most'],
    ['M', /Compacted \(manual\): 80\.0k → 23\.0k[\s\S]*Tool results +59\.6k → 0/],
    ['h1', /REPLAY 7\/10[\s\S]*80\.0k \/ 1M[\s\S]*Window/],
    ['f', '40.0k /'],
    [' ', 'PLAYING'],
    ['', (text) => !text.includes('PLAYING') && text.includes('40.0k /')],
  );
  expect(terminal.text).not.toContain('REPLAY');
});

test('Cache: a miss with its remedy, the options, and the command copied over SSH', async () => {
  const { home, log, open } = workplace();
  log({ time: Date.now() - 7_300_000 })
    .fill(210_000)
    .wait(7200)
    .turn('Back.', { read: 0 })
    .saveIn(home);
  const terminal = open([], { ...roomy, env: { SSH_TTY: '/dev/pts/1' } });
  await walk(
    terminal,
    ['', 'dumb zone'],
    ['4', /Compact now[\s\S]*expired +idle for 2h[\s\S]*before a long break/],
    ['y', 'Asked the terminal to copy'],
  );
  const copied = Buffer.from(/\]52;c;([\w+/=]+)/.exec(terminal.output)[1], 'base64').toString();
  expect(copied).toMatch(/^\/compact Keep the current task/);
});

test('the title carries the size, and the dumb zone rings and notifies unless told not to', async () => {
  const { home, log, open } = workplace();
  const session = log().fill(150_000);
  const path = session.saveIn(home);
  const terminals = [open(), open(['--no-bell', '--no-notify', '--no-title'])];
  const bells = terminals.map(() => 0);
  for (const [index, terminal] of terminals.entries()) {
    terminal.emulator.onBell(() => bells[index]++);
    await terminal.shows('150.0k /');
  }
  for (const size of [205_000, 215_000]) {
    appendFileSync(path, session.fill(size).fresh());
    for (const terminal of terminals) await terminal.shows(`${size / 1000}.0k /`);
  }
  expect(bells).toEqual([1, 0]);
  expect(
    terminals.map(({ output }) => [output.split(']9;ctxtop').length - 1, output.includes(']2;215.0k dumb')]),
  ).toEqual([
    [1, true],
    [0, false],
  ]);
});

test.each([
  ['2.1.358', /CLAUDE\.md was edited: it is appended.*the cache holds/],
  ['2.1.179', /CLAUDE\.md was edited: it is appended.*resuming breaks the cache/],
])('Config: on client %s, an atomic save and a folder that appears later show at once', async (version, effect) => {
  const { home, cwd, log, open } = workplace();
  put(join(cwd, 'CLAUDE.md'), 'Use tabs.');
  await sleep(20);
  log({ version, time: Date.now() }).turn().saveIn(home);
  const terminal = open([], { columns: 160, rows: 36 });
  await walk(terminal, ['', 'Window'], ['5', 'CLAUDE.md']);
  expect(terminal.text).not.toContain('was edited');
  renameSync(put(join(cwd, 'draft'), 'Use spaces.'), join(cwd, 'CLAUDE.md'));
  await terminal.shows(effect);
  put(join(cwd, '.claude/skills/fresh/SKILL.md'), skill('New.'));
  await walk(terminal, ['', 'fresh was added'], ['4', /fresh was added[\s\S]*Cached parts/]);
});

test('Sessions: running ones first; Enter opens one and Esc comes back', async () => {
  const { home, log, open, register } = workplace();
  log({ id: 'mine', time: Date.now() - 900_000 })
    .fill(70_000, 'The running one.')
    .saveIn(home);
  register('mine');
  new CodexLog({ time: Date.now() - 60_000 }).turn('The other one.', { size: 33_000 }).saveIn(home);
  const terminal = open([], roomy);
  await walk(
    terminal,
    ['', '70.0k /'],
    ['6', /1 running[\s\S]*The running one[\s\S]*Recent[\s\S]*The other one.*Codex/],
    ['j\r', '33.0k / 258.4k'],
    [ESCAPE, '1 running'],
    ['1', '70.0k /'],
  );
  expect(terminal.text).toContain('Claude Code');
});

test('Subagents: a running one grows live, and opens as a session', async () => {
  const { home, log, open } = workplace();
  const folder = dirname(log().turn().saveIn(home));
  const helper = log({ id: 'h', tier: '5m', everyRow: { isSidechain: true, agentId: 'h', sessionId: 'session-a' } })
    .say('Look around.')
    .read('a.ts', 5000);
  const terminal = open([], roomy);
  await walk(terminal, ['', 'Window'], ['7', 'no subagent']);
  const path = put(join(folder, 'session-a/subagents/agent-h.jsonl'), helper);
  await terminal.shows(/● Look around\..*20\.0k.*none +5m/);
  appendFileSync(path, helper.answer().fresh());
  await walk(terminal, ['', /Look around\..*25\.1k.*~6 +5m/], ['\r', /SUBAGENT[\s\S]*25\.1k \//]);
  await terminal.shows('esc back');
});

test('a Codex session that was resumed in an old date folder is followed', async () => {
  const { home, cwd, open } = workplace();
  const log = new CodexLog({ cwd, time: Date.now() - 30_000 }).turn('Hi.', { size: 20_000 });
  log.saveIn(home);
  new CodexLog({ id: 'elsewhere' }).turn().saveIn(home, { folder: '.codex/sessions/2027/01/04' });
  const terminal = open([], roomy);
  await terminal.shows('20.0k / 258.4k');
  log.turn('More.', { size: 41_000 }).saveIn(home);
  await terminal.shows('41.0k / 258.4k');
  expect(terminal.text).toContain('low miss risk');
});
