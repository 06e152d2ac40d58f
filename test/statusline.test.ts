import { expect, test } from 'vitest';
import { ClaudeLog } from './support/claude-log.ts';
import { ctxtop } from './support/run.ts';
import { scratchFile, scratchFolder } from './support/scratch.ts';

const line = (input, { env, home, args = [] } = {}) =>
  ctxtop(['statusline', ...args], {
    home,
    input: typeof input === 'string' ? input : JSON.stringify(input),
    env: { NO_COLOR: '1', ...env },
  });

const recent = (options) => new ClaudeLog({ time: Date.now() - 90_000, ...options });
const told = (tokens, percent, more) => ({
  session_id: 'session-a',
  version: '2.1.358',
  model: { id: 'claude-opus-5-6' },
  context_window: {
    context_window_size: 1_000_000,
    used_percentage: percent,
    current_usage: { input_tokens: 0, cache_read_input_tokens: tokens },
  },
  ...more,
});

test('with no figures on stdin it reads the transcript', () => {
  const { stdout } = line({ transcript_path: scratchFile(recent().fill(250_000)) });
  expect(stdout).toMatch(/^■+·+ 250\.0k\/1M 25% dumb · cache ● 59m · time to compact\n$/);
});

test("the client's own figures win, and need no transcript", () => {
  const prompt_cache = { warm: true, ttl: '5m', expires_at: Math.round(Date.now() / 1000) + 200 };
  expect(line(told(80_000, 20, { prompt_cache })).stdout).toContain('80.0k/400k 20% smart · cache ● 3m');
  expect(line(told(80_000, 20, { transcript_path: scratchFile(recent().fill(60_000)) })).stdout).toContain(
    '80.0k/400k',
  );
});

test("the window in effect is the one that the client's percentage is of", () => {
  expect(line(told(80_000, 8)).stdout).toContain('80.0k/1M 8%');
});

test('what it was told reaches a report, until a later request outdates it', () => {
  const home = scratchFolder();
  const log = recent({ model: 'claude-sonnet-4-6' }).fill(80_000);
  const path = log.saveIn(home);
  const expires_at = Math.round(Date.now() / 1000) - 5;
  line(
    told(80_000, 8, {
      model: { id: 'claude-sonnet-4-6[1m]' },
      transcript_path: path,
      prompt_cache: { warm: false, expires_at },
    }),
    { home },
  );
  expect(ctxtop([path], { home }).stdout).toMatch(/80\.0k \/ 1M[\s\S]*○ cold just now/);
  log.turn().saveIn(home);
  expect(ctxtop([path, '--json'], { home }).json).toMatchObject({
    context: { window: 1_000_000 },
    cache: { state: 'warm' },
  });
});

test.each([1, 12, 30, 45, 60])('it fits %i columns', (columns) => {
  const { stdout } = line(
    { transcript_path: scratchFile(recent().fill(250_000)) },
    { env: { COLUMNS: String(columns) } },
  );
  expect(stdout.trimEnd().length).toBeLessThanOrEqual(columns);
  expect(stdout.trim()).not.toBe('');
});

test.each(['', 'oops', '[]', '{"transcript_path":7,"context_window":"x"}', '{"transcript_path":"/dev/zero"}'])(
  '%j gives a short line and exit 0',
  (input) => {
    expect(line(input)).toMatchObject({ status: 0, stderr: '', stdout: expect.stringMatching(/^ctxtop: .{5,60}\n$/) });
  },
);

test('even a wrong flag exits 0', () => expect(line('{}', { args: ['--nope'] }).status).toBe(0));
