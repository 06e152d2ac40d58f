import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeLog } from './support/claude-log.ts';
import { ctxtop } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';

const log = new ClaudeLog().fill(50_000);
const path = scratchFile(log);

test('the text report has the size, the grid and the legend', () => {
  const { stdout } = ctxtop(['report', path]);
  expect(stdout).toContain('50.0k / 1M');
  expect(stdout).toMatch(/r Tool results +29\.8k/);
  expect(stdout).not.toContain('\u001b');
});

test('--ascii draws without symbols, and FORCE_COLOR with colour', () => {
  expect(ctxtop([path, '--ascii']).stdout).toMatch(/^[ -~\n]+$/);
  expect(ctxtop([path], { env: { FORCE_COLOR: '1' } }).stdout).toContain('\u001b[38;5;');
});

describe('bad input', () => {
  test.each([
    ['a missing file', '/no/such/file.jsonl', 'no such file'],
    ['a folder', scratchFolder(), 'it is a folder'],
    ['a device', '/dev/zero', 'not a regular file'],
    ['prose', scratchFile('Dear reader,\n'), 'is not a'],
    ['other JSON lines', scratchFile('{"level":"info"}\n'), 'is not a'],
    ['an empty file', scratchFile(''), 'is empty'],
  ])('%s gets one line that names it, and exit 1', (_name, file, reason) => {
    const { status, stdout, stderr } = ctxtop(['report', file]);
    expect([status, stdout, stderr.trim().split('\n').length]).toEqual([1, '', 1]);
    expect(stderr).toContain(file);
    expect(stderr).toContain(reason);
  });

  test.each([
    ['--at', '0'],
    ['--now', '2027-02-30'],
    ['--window', '200'],
    ['--dumb-zone', '140%'],
    ['--harness', 'ed'],
    ['--nope', '1'],
  ])('%s %s is wrong usage', (flag, value) => {
    const { status, stderr } = ctxtop(['report', path, flag, value]);
    expect(status).toBe(2);
    expect(stderr).toContain(flag);
  });

  test('damaged lines are counted, a half-written one waits, and a whole one needs no newline', () => {
    const lines = String(log);
    const half = ctxtop([scratchFile(`${lines}oops\n[]\n{"type":"assis`), '--json']).json;
    expect([half.session.skippedLines, half.context.tokens]).toEqual([2, 50_000]);
    expect(ctxtop([scratchFile(lines.trimEnd()), '--json']).json.context.tokens).toBe(50_000);
  });

  test('a byte-order mark and CRLF change nothing', () => {
    const { json } = ctxtop([scratchFile(`\ufeff${String(log).replaceAll('\n', '\r\n')}`), '--json']);
    expect([json.session.skippedLines, json.context.tokens]).toEqual([0, 50_000]);
  });
});

describe('finding the session', () => {
  test.each(['shop', '가게 🛒', 'deep/'.repeat(50)])('from a subfolder of %s, through a link', (name) => {
    const home = scratchFolder();
    const cwd = join(home, name, '.').replace(/\/$/, '');
    mkdirSync(join(cwd, 'src'), { recursive: true });
    symlinkSync(cwd, join(home, 'link'));
    new ClaudeLog({ cwd, id: 'wanted' }).turn().saveIn(home);
    expect(ctxtop(['--json'], { home, cwd: join(home, 'link/src') }).json.session.id).toBe('wanted');
  });

  test('by the start of its id, under CLAUDE_CONFIG_DIR; an ambiguous start lists the matches', () => {
    const home = scratchFolder();
    const env = { CLAUDE_CONFIG_DIR: join(home, 'elsewhere') };
    for (const id of ['abc1', 'abd2']) new ClaudeLog({ id }).turn().saveIn(home, env.CLAUDE_CONFIG_DIR);
    expect(ctxtop(['abd', '--json'], { home, env }).json.session.id).toBe('abd2');
    expect(ctxtop(['ab'], { home, env }).stderr).toMatch(/matches 2 sessions: (abc1, abd2|abd2, abc1)/);
  });
});

describe('settings', () => {
  const run = (settings, ...flags) => {
    const home = scratchFolder();
    put(join(home, '.config/ctxtop/config.json'), settings);
    return ctxtop([path, '--json', ...flags], { home });
  };

  test("a flag beats a model's entry, which beats the top level", () => {
    const settings = { version: 1, window: '300k', dumbZone: '10%', models: { 'claude-opus-5': { window: 250_000 } } };
    expect(run(settings).json.context).toMatchObject({ window: 250_000, dumbFrom: 25_000, zone: 'dumb' });
    expect(run(settings, '--window', '0.5M').json.context.window).toBe(500_000);
  });

  test('comments, trailing commas and a byte-order mark are fine', () => {
    expect(run('\ufeff{ // mine\r\n "window": "200,000", }').json.context.window).toBe(200_000);
  });

  test.each([
    [{ dumbzone: '40%' }, 'dumbzone is not a setting'],
    [{ dumbZone: 40 }, 'dumbZone must be a share'],
    [{ models: { x: { prices: { input: 1 } } } }, 'models.x.prices.output is missing'],
    ['{\n"window" 5}', 'line 2'],
  ])('%j is refused by name', (settings, message) => {
    const { status, stderr } = run(settings);
    expect(status).toBe(1);
    expect(stderr).toContain(message);
  });
});

test("a model's short name in the settings is refused, not ignored", () => {
  const home = scratchFolder();
  put(join(home, '.config/ctxtop/config.json'), { models: { opus: { dumbZone: '100k' } } });
  expect(ctxtop(['sessions'], { home }).stderr).toContain('models.opus must be a whole model id');
});
