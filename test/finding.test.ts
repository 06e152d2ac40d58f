import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import zlib from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { running } from '../src/harnesses/codex/locks.ts';
import { nearPath } from '../src/text/plain-text.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { GeminiLog } from './support/gemini-log.ts';
import { workplace } from './support/live.ts';
import { ctxtop, reportOn } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';
import { BIN } from './support/terminal.ts';

const tokensAt = (place, ...args) => ctxtop(['report', ...args, '--json'], place).json.context?.tokens;
const listedAt = (place, ...args) => ctxtop(['sessions', '--json', ...args], place).json.sessions;
const aged = (path, seconds = 600) => {
  utimesSync(path, Date.now() / 1000 - seconds, Date.now() / 1000 - seconds);
  return path;
};

describe('worktrees and moves', () => {
  test("a session in the client's own worktree is the repository's, also once the worktree is gone", () => {
    const { home, cwd, log } = workplace();
    aged(log().fill(30_000).saveIn(home));
    log({ id: 'feat', cwd: join(cwd, '.claude/worktrees/feat') })
      .fill(50_000)
      .saveIn(home);
    expect([tokensAt({ home, cwd }), listedAt({ home, cwd }, '--here').length]).toEqual([50_000, 2]);
  });

  test('the live view goes with a running session into a worktree', async () => {
    const { home, cwd, log, open, register } = workplace();
    const session = log().fill(30_000);
    const path = session.saveIn(home);
    register(session.id);
    const terminal = open();
    await terminal.shows('30.0k /');
    const relocatedCwd = join(cwd, '.claude/worktrees/feat');
    rmSync(path);
    session.note({ type: 'relocated', relocatedCwd }).with({ cwd: relocatedCwd }).fill(50_000).saveIn(home);
    register(session.id, process.pid, { cwd: relocatedCwd });
    await terminal.shows('50.0k /');
  });

  test.each([ClaudeLog, CodexLog])("a git worktree's session is found where the repository has none: %o", (Log) => {
    const { home, cwd } = workplace();
    const side = join(home, 'side');
    put(join(side, '.git'), `gitdir: ${cwd}/.git/worktrees/side\n`);
    put(join(cwd, '.git/worktrees/side/gitdir'), `${side}/.git\n`);
    new Log({ cwd: side }).turn('Go.', { size: 50_000 }).saveIn(home);
    expect([tokensAt({ home, cwd }), listedAt({ home, cwd }, '--here').length]).toEqual([50_000, 1]);
    aged(new Log({ cwd, id: 'own' }).turn('Go.', { size: 30_000 }).saveIn(home));
    expect([tokensAt({ home, cwd }), listedAt({ home, cwd: side }, '--here').length]).toEqual([30_000, 2]);
  });

  test("a session that has moved has its new folder's settings, and is listed in both", () => {
    const { home, cwd, log } = workplace();
    const other = dirname(dirname(put(join(home, 'other/.claude/settings.json'), { autoCompactWindow: 150_000 })));
    log().turn().note({ type: 'relocated', relocatedCwd: other }).with({ cwd: other }).turn().saveIn(home);
    const { session, context } = ctxtop(['report', '--json'], { home, cwd: other }).json;
    expect([session.cwd, context.window]).toEqual([other, 150_000]);
    expect([cwd, other].map((own) => listedAt({ home, cwd: own }, '--here').length)).toEqual([1, 1]);
  });
});

test.each([
  ['an empty file', ({ log }) => log({ id: 'stub' })],
  ['a snapshot', ({ log }) => log({ id: 'stub' }).note({ type: 'file-history-snapshot', messageId: 'm' })],
  ['a notice', ({ log }) => log({ id: 'stub' }).add({ type: 'system', subtype: 'bridge_status', content: 'On.' })],
  ['a command alone', ({ log }) => log({ id: 'stub' }).command('resume', 'Cancelled')],
  ["a subagent's file", ({ log }) => log({ id: 'stub', everyRow: { isSidechain: true, agentId: 'a' } }).turn()],
  ['a Codex thread with no prompt', ({ cwd }) => new CodexLog({ cwd })],
])('%s is neither chosen nor listed', async (_name, make) => {
  const place = workplace();
  aged(place.log().fill(50_000).saveIn(place.home), 3600);
  make(place).saveIn(place.home);
  expect([tokensAt(place), listedAt(place).length]).toEqual([50_000, 1]);
  await place.open().shows('50.0k /');
});

test('a session is listed and billed once, through a link and as a copy', () => {
  const { home, cwd, log } = workplace();
  const session = log().turn();
  aged(put(join(home, '.claude/projects/-copy/session-a.jsonl'), session));
  const path = session.turn().saveIn(home);
  symlinkSync(dirname(path), join(home, '.claude/projects/-link'));
  expect(listedAt({ home, cwd }).map((row) => row.path)).toEqual([path]);
  expect(ctxtop(['history', '--json'], { home }).json.totals.requests).toBe(2);
});

describe('other folders', () => {
  test("a second account's sessions are found, with that account's settings", () => {
    const { home, cwd, log } = workplace();
    put(join(home, '.config/ctxtop/config.json'), {
      folders: { 'claude-code': ['~/.work'], codex: [join(home, 'cx')] },
    });
    put(join(home, '.work/settings.json'), { autoCompactWindow: 150_000 });
    put(join(home, '.work/CLAUDE.md'), 'Be brief.');
    const input = JSON.stringify({ transcript_path: log().turn().saveIn(home, join(home, '.work')) });
    expect(ctxtop(['statusline', '--json'], { home, input }).json.window).toBe(150_000);
    new CodexLog().turn().saveIn(home, { folder: 'cx/sessions' });
    expect(
      listedAt({ home })
        .map(({ window }) => window)
        .sort(),
    ).toEqual([150_000, 258_400]);
    expect(ctxtop(['report', '--json'], { home, cwd }).json.context.window).toBe(150_000);
    expect(ctxtop(['config', 'session-a'], { home }).stdout).toContain('~/.work/CLAUDE.md');
  });

  test.each([
    [{ claude: ['~/a'] }, 'folders.claude is not one of'],
    [{ codex: '~/a' }, 'must be a list'],
    [{ codex: ['a'] }, 'must be a whole path'],
  ])('%j is refused', (folders, message) => {
    const home = scratchFolder();
    put(join(home, '.config/ctxtop/config.json'), { folders });
    expect(ctxtop(['sessions'], { home })).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });

  test.runIf(process.platform === 'linux')("the desktop app's and Gemini's sandbox folders are read", () => {
    const home = scratchFolder();
    new ClaudeLog().turn().saveIn(home, join(home, '.config/Claude/local-agent-mode-sessions/a/b/local_c/.claude'));
    put(join(home, '.cache/.gemini/tmp/shop/chats/session-a.jsonl'), new GeminiLog().say().answer());
    expect(listedAt({ home })).toHaveLength(2);
  });

  test('with no sessions it says where it looked', () => {
    for (const command of ['sessions', 'history'])
      expect(ctxtop([command], { home: scratchFolder() }).stdout).toMatch(
        /~\/\.claude\/projects.*~\/\.codex.*~\/\.gemini/s,
      );
  });
});

test("Gemini's lower-cased path finds the project", () => {
  const home = scratchFolder();
  const cwd = join(home, 'Shop');
  mkdirSync(cwd);
  put(join(home, '.gemini/projects.json'), { projects: { [cwd.toLowerCase()]: 'shop' } });
  put(join(home, '.gemini/tmp/shop/chats/session-a.jsonl'), new GeminiLog().say().answer({ size: 21_000 }));
  expect(tokensAt({ home, cwd })).toBe(21_000);
});

test('a deleted working folder stops nothing', () => {
  const home = scratchFolder();
  const path = new ClaudeLog().turn().saveIn(home);
  const script =
    'mkdir gone && cd gone && rmdir ../gone && for c in "report $2" sessions history config; do "$0" "$1" $c || exit; done';
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, BIN, path], {
    cwd: home,
    env: { HOME: home, PATH: process.env.PATH },
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([0, '']);
});

test.runIf(zlib.zstdCompressSync)('a compressed rollout gives what the plain one gives', () => {
  const { home, cwd } = workplace();
  const log = new CodexLog({ cwd }).say();
  for (let count = 0; count < 9; count++) log.run('make', 9000);
  const { context, session } = reportOn(log.answer());
  const path = put(
    join(home, '.codex/sessions/rollout-2026-11-30T09-00-00-thread-a.jsonl.zst'),
    zlib.zstdCompressSync(String(log)),
  );
  expect(ctxtop(['report', '--json'], { home, cwd }).json.context.items).toEqual(context.items);
  expect(listedAt({ home })).toMatchObject([{ title: 'Go on.', tokens: context.tokens, costUsd: session.costUsd }]);
  const halves = [String(log).slice(0, 5000), String(log).slice(5000)].map((text) => zlib.zstdCompressSync(text));
  expect(tokensAt({ home }, put(path, Buffer.concat(halves)))).toBe(context.tokens);
  expect(ctxtop([put(path, Buffer.concat(halves).subarray(0, -20))], { home }).stderr).toContain('cut short');
  put(path, 'junk');
  expect(ctxtop([path], { home }).stderr).toContain('not valid zstd');
});

test("where a lock's holder cannot be seen, it lapses once its thread has been quiet", () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  const home = scratchFolder();
  const rollout = new CodexLog().turn().saveIn(home);
  aged(put(join(home, '.codex/thread-writer-locks/thread-a.lock'), ''), 9000);
  const count = () => running({ home, cwd: home, variables: {} }).length;
  expect([count(), aged(rollout, 9000) && count()]).toEqual([1, 0]);
});

test.each([
  ['/shop/src/a.ts', 'src/a.ts'],
  ['/backup/shop/a.ts', '/backup/shop/a.ts'],
  ['/shopping/a.ts', '/shopping/a.ts'],
])('from /shop, %s is %s', (path, near) => expect(nearPath(path, '/shop', '/home/dev')).toBe(near));
