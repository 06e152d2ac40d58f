import { expect, test } from 'vitest';
import { ClaudeLog } from './support/claude-log.ts';
import { workplace } from './support/live.ts';
import { ctxtop, reportOn } from './support/run.ts';

const adviceOn = (log) => reportOn(log).advice.map(({ id, severity }) => `${id} ${severity}`);

test.each([
  ['a small session, even cold', new ClaudeLog().fill(55_000).wait(9000), []],
  ['a large warm one in the smart zone', new ClaudeLog().fill(120_000), []],
  ['the dumb zone', new ClaudeLog().fill(210_000), ['compact-dumb-zone warning']],
  ['the dumb zone in a tool loop', new ClaudeLog().fill(210_000).say().read('a.ts', 100), ['compact-dumb-zone info']],
  ['an expiry ahead', new ClaudeLog().fill(120_000).wait(3400), ['compact-before-expiry urgent']],
  [
    "an expiry that the client's idle compaction will meet",
    new ClaudeLog({ version: '2.1.325' }).fill(210_000).wait(3400),
    ['compact-dumb-zone warning', 'compact-before-expiry info'],
  ],
  ['a cold cache', new ClaudeLog().fill(120_000).wait(9000), ['cold-resume warning']],
  [
    'auto-compact near',
    new ClaudeLog({ model: 'claude-opus-4-5' }).fill(160_000),
    ['auto-compact-soon warning', 'compact-dumb-zone warning'],
  ],
  [
    'three misses',
    new ClaudeLog().turn().turn('A', { read: 0 }).turn('B', { read: 0 }).turn('C', { read: 0 }),
    ['repeated-misses warning'],
  ],
])('%s', (_name, log, expected) => expect(adviceOn(log)).toEqual(expected));

test('the options are priced as the docs work them out', () => {
  // Opus 5.6 on the 1h tier: read $0.20, write $8, output $20. 300k now, a 20k start, 35.5k after, 6.8k read again.
  const { options } = reportOn(new ClaudeLog({ model: 'claude-opus-5-6' }).fill(300_000));
  expect(options.carryOn.firstUsd).toBeCloseTo(0.06, 3);
  expect(options.resumeCold.firstUsd).toBeCloseTo(2.4, 3);
  expect(options.compact.firstUsd).toBeCloseTo(0.06 + 0.12 + 0.004 + 0.1784, 3);
  expect(options.compact.repaidAfter).toBe(7);
  expect(options.startAfresh.firstUsd).toBeCloseTo(0.004, 3);
});

test('a cold compaction is billed as a 5-minute write of the whole context', () => {
  const { options } = reportOn(new ClaudeLog({ model: 'claude-opus-5-6' }).fill(300_000).wait(9000));
  expect(options.compact.firstUsd).toBeCloseTo(1.5 + 0.12 + 0.3384, 3);
});

test('history that a transcript lacks is not promised to outlast a compaction', () => {
  const { options } = reportOn(new ClaudeLog({ size: 150_000 }).fill(160_000));
  expect([options.compact.tokens, options.startAfresh.tokens]).toEqual([45_500, 30_000]);
});

test('a session that ended long ago gets no advice, unless a client has it open', () => {
  const { home, log, register } = workplace();
  const path = log({ time: Date.now() - 4 * 86_400_000 })
    .fill(210_000)
    .saveIn(home);
  const input = JSON.stringify({ transcript_path: path });
  const advice = () => {
    const ids = ctxtop([path, '--json'], { home }).json.advice.map(({ id }) => id);
    expect(ctxtop(['statusline', '--json'], { home, input }).json.advice).toEqual(ids);
    return ids;
  };
  expect(advice()).toEqual([]);
  register('session-a');
  expect(advice()).toContain('cold-resume');
});

test('dead weight is mentioned only where it is large, and a check that still fails is none', () => {
  const reportWith = (tokens) => {
    const log = new ClaudeLog().fill(210_000).say().tool('Bash', { command: 'npm test' }, 20_000, { fails: true });
    return reportOn(log.read('a.ts', tokens).read('a.ts', tokens).answer());
  };
  expect(reportWith(2000)).toMatchObject({
    context: { deadTokens: 2000 },
    advice: [{ message: expect.not.stringContaining('dead') }],
  });
  expect(reportWith(30_000).advice[0].message).toContain('30k is dead weight');
});
