import { appendFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { workplace } from './support/live.ts';
import { ctxtop } from './support/run.ts';
import { put } from './support/scratch.ts';

function expectRestored(terminal) {
  expect(terminal.emulator.buffer.active.type).toBe('normal');
  expect(terminal.output.lastIndexOf('\u001b[?25h')).toBeGreaterThan(terminal.output.lastIndexOf('\u001b[?25l'));
}

test('append, key, resize, quit', async () => {
  const { home, log, open } = workplace();
  const session = log().fill(50_000);
  const path = session.saveIn(home);
  const terminal = open([], { env: { CI: 'true' } });
  await terminal.shows('50.0k / 1M');
  appendFileSync(path, session.fill(160_000).fresh());
  await terminal.shows(/160\.0k \/ 1M +16% used +FADING/);
  terminal.type('z');
  await terminal.shows('zoomed');
  terminal.resize(40, 14);
  await terminal.shows((text) => /ctxtop.*\n(.*\n){12}.*q quit/.test(text));
  expect(terminal.text).toContain('160.0k / 1M');
  terminal.type('q');
  expect((await terminal.exited).exitCode).toBe(0);
  expectRestored(terminal);
});

describe('the terminal is restored', () => {
  const crashOnSignal = ['--import', 'data:text/javascript,process.on("SIGUSR2",()=>{throw new Error("boom")})'];
  test.each([
    ['Ctrl-C', (terminal) => terminal.type('\u0003'), ''],
    ['SIGTERM', (terminal) => terminal.process.kill('SIGTERM'), ''],
    ['a crash', (terminal) => terminal.process.kill('SIGUSR2'), 'ctxtop: unexpected error: boom'],
  ])('after %s', async (_name, end, message) => {
    const terminal = workplace().open(['demo'], { nodeArgs: crashOnSignal });
    await terminal.shows('DEMO');
    end(terminal);
    await terminal.exited;
    expectRestored(terminal);
    expect(terminal.text.trim()).toBe(message);
  });
});

describe('following', () => {
  test('with no session it says where it looks, offers the demo, and attaches when one appears', async () => {
    const { home, log, open } = workplace();
    const terminal = open();
    await terminal.shows('~/.claude/projects/');
    terminal.type('d');
    await terminal.shows('DEMO');
    terminal.type('d');
    await terminal.shows('No session here yet');
    log().fill(33_000).saveIn(home);
    await terminal.shows('33.0k /');
    expect(terminal.text).not.toContain('DEMO');
  });

  test('a file that is truncated, replaced and deleted', async () => {
    const { home, log, open } = workplace();
    const path = log().fill(70_000).saveIn(home);
    const terminal = open();
    await terminal.shows('70.0k /');
    writeFileSync(path, String(log().fill(30_000)));
    await terminal.shows('30.0k /');
    renameSync(put(`${path}.new`, log().fill(90_000)), path);
    await terminal.shows('90.0k /');
    rmSync(path);
    await terminal.shows('was deleted');
    expect(terminal.text).toContain('90.0k /');
  });

  test('it moves with the registry, and a named session stays put', async () => {
    const { home, log, open, register } = workplace();
    log({ id: 'first' }).fill(70_000).saveIn(home);
    register('first');
    const [following, pinned] = [open(), open(['first'])];
    await Promise.all([following.shows('70.0k /'), pinned.shows('70.0k /')]);
    log({ id: 'second' }).fill(25_000).saveIn(home);
    register('second');
    await following.shows('25.0k /');
    await sleep(400);
    expect(pinned.text).toContain('70.0k /');
  });

  test('without a registry it moves to a transcript that opens with /clear', async () => {
    const { home, log, open } = workplace();
    log({ id: 'first' }).fill(70_000).saveIn(home);
    const terminal = open();
    await terminal.shows('70.0k /');
    log({ id: 'second' }).command('clear', '').fill(25_000).saveIn(home);
    await terminal.shows('25.0k /');
    expect(terminal.text).not.toContain('Another session');
  });

  test('it stays with a session that wakes after a long rest, just before another is written to', async () => {
    const { home, log, open } = workplace();
    const first = log({ id: 'first', time: Date.now() - 3_600_000 }).fill(70_000);
    const path = first.saveIn(home);
    utimesSync(path, Date.now() / 1000 - 3000, Date.now() / 1000 - 3000);
    const terminal = open();
    await terminal.shows('70.0k /');
    appendFileSync(path, first.with({ time: Date.now() }).turn('More.', { size: 71_000 }).fresh());
    await terminal.shows('71.0k /');
    log({ id: 'second' }).fill(25_000).saveIn(home);
    await terminal.shows('Another session');
    expect(terminal.text).toContain('71.0k /');
  });

  test('beside a second running session it stays, says so, and switches on a key', async () => {
    const { home, log, open, register } = workplace();
    log({ id: 'first' }).fill(70_000).saveIn(home);
    register('first');
    const terminal = open();
    await terminal.shows('70.0k /');
    log({ id: 'second' }).fill(25_000).saveIn(home);
    register('second', process.ppid);
    await terminal.shows('Another session');
    expect(terminal.text).toContain('70.0k /');
    terminal.type('n');
    await terminal.shows('25.0k /');
  });

  test("a killed client's entry in the registry is not taken for a running session", async () => {
    const { home, log, open, register } = workplace();
    log({ id: 'stale' }).fill(70_000).saveIn(home);
    register('stale', 2 ** 22 + 1);
    await sleep(20);
    log({ id: 'newer' }).fill(25_000).saveIn(home);
    const terminal = open();
    await terminal.shows('25.0k /');
    expect(terminal.text).not.toContain('Another session');
  });
});

test('after /clear, the model and the start-up payload carry over until a request measures them', async () => {
  const { home, log, open, register } = workplace();
  log({ id: 'first', version: '2.1.358' }).fill(70_000).saveIn(home);
  register('first');
  const terminal = open();
  await terminal.shows('70.0k /');
  const cleared = log({ id: 'second', version: '2.1.358' }).command('clear', '').saveIn(home);
  register('second');
  await terminal.shows(/~20\.[01]k \/ 400k/);
  expect(ctxtop([cleared], { home }).stdout).toMatch(/>\d+ \/ /);
});

test('a rewind that only the status line has been told of shows at once', async () => {
  const { home, log, open } = workplace();
  const session = log().turn('First.', { size: 21_000 }).fill(70_000);
  const path = session.saveIn(home);
  const terminal = open();
  await terminal.shows('70.0k /');
  const context_window = {
    context_window_size: 1_000_000,
    used_percentage: 2,
    current_usage: { input_tokens: 21_000 },
  };
  const prompt_cache = { warm: true, expires_at: Math.round(Date.now() / 1000) + 900 };
  ctxtop(['statusline'], {
    home,
    input: JSON.stringify({ session_id: session.id, model: { id: session.model }, context_window, prompt_cache }),
  });
  await terminal.shows('~21.0k /');
  appendFileSync(path, session.with({ time: Date.now() }).turn('On.', { size: 70_500 }).fresh());
  await terminal.shows((text) => text.includes('70.5k /') && !text.includes('estimated until'));
});
