import { readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesUnder } from '../src/platform/files.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { GeminiLog } from './support/gemini-log.ts';
import { PiLog } from './support/pi-log.ts';
import { ctxtop } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';
import { Terminal } from './support/terminal.ts';

const DAY = 86_400_000;
const SECRET = 'The pelican flies at noon.';

function busyHome() {
  const home = scratchFolder();
  const now = Date.now();
  const main = new ClaudeLog({ id: 'main', cwd: join(home, 'shop'), time: now - DAY })
    .turn(SECRET, { size: 20_000 })
    .wait(7200)
    .turn('Back.', { size: 30_000, read: 0 });
  const path = main.saveIn(home);
  put(join(home, 'shop/.git/HEAD'), '');
  put(
    join(dirname(path), 'main/subagents/agent-h.jsonl'),
    new ClaudeLog({
      id: 'h',
      cwd: main.cwd,
      time: now - DAY,
      everyRow: { isSidechain: true, agentId: 'h', sessionId: 'main' },
    }).turn(),
  );
  main.with({ id: 'fork' }).turn('Other way.').saveIn(home);
  new ClaudeLog({ id: 'old', model: 'acme-1', time: now - 30 * DAY }).turn().saveIn(home);
  new CodexLog({ time: now - 2 * DAY }).turn().saveIn(home);
  new GeminiLog({ time: now - 3 * DAY }).say().answer().saveIn(home);
  return { home, cwd: join(home, 'shop'), folder: dirname(path) };
}

const cacheFiles = (home) => filesUnder(join(home, '.cache/ctxtop'), () => true);

describe('sessions', () => {
  test('lists every harness, newest first, without subagents, and the same from its cache', () => {
    const place = busyHome();
    const [first, second] = [1, 2].map(() => ctxtop(['sessions', '--json'], place).json);
    expect(first.sessions.map((session) => session.id)).toEqual(['fork', 'main', 'thread-a', 'abcdef12-0000', 'old']);
    expect(first.sessions[1]).toMatchObject({
      title: SECRET,
      tokens: 30_000,
      window: 1_000_000,
      harness: 'claude-code',
    });
    expect(second).toEqual(first);
    const ids = (...flags) =>
      ctxtop(['sessions', '--json', ...flags], place).json.sessions.map((session) => session.id);
    expect([ids('--here'), ids('--limit', '1'), ids('--harness', 'codex')]).toEqual([
      ['fork', 'main'],
      ['fork'],
      ['thread-a'],
    ]);
  });
});

describe('history', () => {
  test('counts each request once, with subagents, and says which have no price', () => {
    const place = busyHome();
    const { totals, causes } = ctxtop(['history', '--json'], place).json;
    expect(totals).toMatchObject({ sessions: 5, requests: 7, unpricedRequests: 1, misses: 1, missUsd: 0.189981 });
    expect(causes).toMatchObject([{ cause: 'ttl', lostTokens: 19_998 }]);
    expect(ctxtop(['history', '--json', '--since', '7d'], place).json.totals.requests).toBe(6);
    expect(ctxtop(['history', '--json', '--here'], place).json.totals.requests).toBe(4);
    expect(ctxtop(['history'], place).stdout).toMatch(/1 call with no recorded usage, or no known price/);
  });

  test('files each request under its local day', () => {
    const home = scratchFolder();
    new ClaudeLog({ time: Date.UTC(2026, 11, 31, 22) }).turn().wait(7200).turn().saveIn(home);
    const daysIn = (TZ) => ctxtop(['history', '--json'], { home, env: { TZ } }).json.days.map(({ day }) => day);
    expect([daysIn('UTC'), daysIn('Asia/Tokyo')]).toEqual([['2026-12-31', '2027-01-01'], ['2027-01-01']]);
  });

  test('counts the requests from the dumb zone on, and none that are only fading', () => {
    const home = scratchFolder();
    new ClaudeLog().turn('A.', { size: 199_999 }).turn('B.', { size: 200_000 }).saveIn(home);
    expect(ctxtop(['history', '--json'], { home }).json.totals).toMatchObject({ requests: 2, dumbZoneRequests: 1 });
  });
});

describe('the cache', () => {
  test('is private and holds no conversation text', () => {
    const place = busyHome();
    for (const command of ['sessions', 'history']) ctxtop([command], place);
    expect(
      cacheFiles(place.home).map((path) => [
        statSync(path).mode & 0o77,
        readFileSync(path, 'latin1').includes('pelican'),
      ]),
    ).toEqual(Array(6).fill([0, false]));
  });

  test.each([
    ['cut short', (bytes) => bytes.subarray(0, bytes.length - 8)],
    ['with one bit flipped', (bytes) => Buffer.from(bytes.with(-60, bytes.at(-60) ^ 1))],
    ['empty', () => ''],
  ])('is rebuilt in silence when %s', (_name, damage) => {
    const place = busyHome();
    const outputs = () =>
      ['sessions', 'history']
        .map((command) => ctxtop([command, '--json'], place))
        .map(({ stdout, stderr }) => stdout + stderr);
    const before = outputs();
    for (const path of cacheFiles(place.home)) writeFileSync(path, damage(readFileSync(path)));
    expect(outputs()).toEqual(before);
  });

  test('survives several runs at once', async () => {
    const place = busyHome();
    const exits = await Promise.all([1, 2, 3, 4].map(() => new Terminal(['history'], place).exited));
    expect(exits.map((exit) => exit.exitCode)).toEqual([0, 0, 0, 0]);
    expect([cacheFiles(place.home).length, ctxtop(['history', '--json'], place).json.totals.requests]).toEqual([6, 7]);
  });

  test('is done without where it cannot be written', () => {
    const place = busyHome();
    put(join(place.home, '.cache'), 'a file in its way');
    expect(ctxtop(['history', '--json'], place)).toMatchObject({
      status: 0,
      stderr: '',
      json: { totals: { requests: 7 } },
    });
  });
});

test('a file that cannot be read is counted and stops nothing', () => {
  const place = busyHome();
  put(join(place.folder, 'junk.jsonl'), 'not a transcript\n');
  symlinkSync('nowhere', join(place.folder, 'gone.jsonl'));
  expect(ctxtop(['sessions', '--json'], place).json).toMatchObject({ unreadableFiles: 2, sessions: { length: 5 } });
  expect(ctxtop(['history', '--json'], place).json).toMatchObject({ unreadableFiles: 2, totals: { requests: 7 } });
});

test("the list of sessions follows a change to the client's settings, and config follows ours", () => {
  const home = scratchFolder();
  new ClaudeLog({ version: '2.1.358' }).turn().saveIn(home);
  const listed = () => ctxtop(['sessions', '--json'], { home }).json.sessions[0].window;
  expect(listed()).toBe(400_000);
  put(join(home, '.claude/settings.json'), { autoCompactWindow: 150_000 });
  expect(listed()).toBe(150_000);
  put(join(home, '.config/ctxtop/config.json'), { window: '200k' });
  expect(ctxtop(['config', '--json'], { home }).json.modelWindow).toBe(200_000);
});

test('an id that is listed can be opened, whatever its file is called, and an empty period is named', () => {
  const home = scratchFolder();
  put(join(home, '.claude/projects/-shop/renamed.jsonl'), new ClaudeLog({ time: Date.now() - 86_400_000 }).turn());
  const [{ id }] = ctxtop(['sessions', '--json'], { home }).json.sessions;
  expect(ctxtop(['report', id.slice(0, 8), '--json'], { home }).json.session.id).toBe('session-a');
  expect(ctxtop(['history', '--since', '30m'], { home }).stdout).toMatch(/^No requests were found since /);
});

test('history, insights and report give a miss the same cost, also where part of it was not written', () => {
  const home = scratchFolder();
  const log = new PiLog({ time: Date.now() - 600_000 }).turn('One.', { size: 100_000 });
  log.turn('Two.', { size: 101_000, read: 0, write: 20_000 }).saveIn(home);
  const jsonOf = (...args) => ctxtop([...args, '--json'], { home }).json;
  const costs = [
    jsonOf('history').totals.missUsd,
    jsonOf('insights').spend.find(({ id }) => id === 'misses').usd,
    jsonOf('report', log.id).requests[1].miss.extraUsd,
  ];
  // 20k written at $6.25 and 81k sent at $5, less all of it at $0.50.
  for (const usd of costs) expect(usd).toBeCloseTo(0.4795, 3);
});
