import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from './support/claude-log.ts';
import { workplace } from './support/live.ts';
import { ctxtop } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';
import { BIN } from './support/terminal.ts';

test('a line past the limit is skipped and counted, under a memory cap', () => {
  const log = new ClaudeLog().turn();
  const path = scratchFile(`${log}{"type":"user","text":"`);
  for (let piece = 0; piece < 5; piece++) appendFileSync(path, Buffer.alloc(16 << 20, 'x'));
  appendFileSync(path, `"}\n${log.turn('More.', { size: 30_000 }).fresh()}`);
  expect(ctxtop([path, '--json'], { nodeArgs: ['--max-old-space-size=48'] }).json).toMatchObject({
    session: { skippedLines: 1 },
    context: { tokens: 30_000 },
  });
});

test('a pipe that closes early is no fault', () => {
  const path = scratchFile(new ClaudeLog().fill(900_000));
  const script = 'set -o pipefail; "$0" "$1" report "$2" --json | true';
  expect(
    spawnSync('bash', ['-c', script, process.execPath, BIN, path], {
      env: { HOME: process.env.HOME },
      encoding: 'utf8',
    }),
  ).toMatchObject({ status: 0, stderr: '' });
});

test('a terminal of one row shows the size, and grows back', async () => {
  const { home, log, open } = workplace();
  log().fill(50_000).saveIn(home);
  const terminal = open([], { rows: 1, columns: 30 });
  await terminal.shows('50.0k / 1M');
  terminal.resize(80, 24);
  await terminal.shows('q quit');
  expect(terminal.text).toContain('Growth');
});

test('the live view works when the system is out of watchers', async () => {
  const { home, log, open } = workplace();
  const session = log().fill(50_000);
  const path = session.saveIn(home);
  const refuse = 'const fs=require("node:fs");fs.watch=()=>{throw Object.assign(new Error("full"),{code:"ENOSPC"})}';
  const terminal = open([], { nodeArgs: ['--require', scratchFile(refuse, 'cjs')] });
  await terminal.shows('50.0k /');
  appendFileSync(path, session.fill(60_000).fresh());
  await terminal.shows('60.0k /');
  expect(terminal.hasExited).toBeUndefined();
});

test("no command writes outside ctxtop's cache", async () => {
  const { home, cwd, log, open } = workplace();
  const path = log().fill(50_000).saveIn(home);
  put(join(cwd, 'AGENTS.md'), 'Use tabs.');
  const env = { XDG_CACHE_HOME: scratchFolder(), TMPDIR: scratchFolder() };
  const snapshot = () =>
    [home, env.TMPDIR].flatMap((root) =>
      ['', ...readdirSync(root, { recursive: true })].map((name) => `${name} ${statSync(join(root, name)).ctimeMs}`),
    );
  const before = snapshot();
  // Node itself refuses any other write, which a snapshot alone would miss outside these folders.
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  const nodeArgs = [permission, '--allow-fs-read=*', `--allow-fs-write=${env.XDG_CACHE_HOME}/*`];
  const input = JSON.stringify({
    session_id: '../../escape',
    transcript_path: path,
    context_window: { context_window_size: 200_000 },
  });
  for (const args of [
    ['report'],
    ['sessions'],
    ['history'],
    ['config'],
    ['config', '--harness', 'codex'],
    ['statusline'],
  ])
    expect(ctxtop(args, { home, cwd, env, input, nodeArgs }).status).toBe(0);
  const terminal = open([], { env });
  await terminal.shows('50.0k /');
  for (const [key, expected] of [
    ['5', 'AGENTS.md'],
    ['6', '1 session'],
  ]) {
    terminal.type(key);
    await terminal.shows(expected);
  }
  await terminal.close();
  expect(snapshot()).toEqual(before);
  expect(readdirSync(env.XDG_CACHE_HOME, { recursive: true }).sort()).toEqual([
    'ctxtop',
    'ctxtop/index-2',
    expect.stringMatching(/^ctxtop.index-2.claude-code\.\w+$/),
    'ctxtop/status',
    'ctxtop/status/______escape.json',
    'ctxtop/token-counts-1.bin',
  ]);
});
