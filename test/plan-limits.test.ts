import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { limitsAt, windowName } from '../src/analysis/plan-limits.ts';
import { withReading } from '../src/session/limit-readings.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { ctxtop } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const used = ({ limits }) => limits.map(({ windowMinutes, usedPercent }) => `${windowMinutes}:${usedPercent}`).join();

describe('the pace', () => {
  const reachedAfter = (points, { windowMinutes = 300, resetsAt = 4 * HOUR, idle = 0 } = {}) => {
    const readings = points.map(([minutes, usedPercent]) => ({
      seenAt: minutes * MINUTE,
      windows: [{ windowMinutes, usedPercent, resetsAt }],
    }));
    const { reachedAt } = limitsAt(readings, readings.at(-1).seenAt + idle * MINUTE)[0];
    return reachedAt && reachedAt / MINUTE;
  };

  test('says when a limit is reached, if that is before the reset', () => {
    expect([
      reachedAfter([
        [0, 10],
        [30, 40],
      ]),
      reachedAfter([
        [0, 10],
        [30, 20],
      ]),
    ]).toEqual([90, null]);
  });

  test('needs a quarter of an hour, a rise and a fresh reading', () => {
    expect([
      reachedAfter([
        [0, 10],
        [10, 60],
      ]),
      reachedAfter([
        [0, 96],
        [20, 98],
      ]),
      reachedAfter(
        [
          [0, 10],
          [30, 60],
        ],
        { idle: 11 },
      ),
    ]).toEqual([null, null, null]);
  });

  test("of a week's limit needs a whole day", () => {
    const week = { windowMinutes: 10_080, resetsAt: 150 * HOUR };
    expect([
      reachedAfter(
        [
          [0, 10],
          [300, 40],
        ],
        week,
      ),
      reachedAfter(
        [
          [0, 10],
          [1440, 40],
        ],
        week,
      ),
    ]).toEqual([null, 3 * 1440]);
  });
});

test('however many readings come, few are kept, in order, and the latest is among them', () =>
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.nat(60), fc.nat(20_000)), { minLength: 1, maxLength: 400, size: 'max' }),
      (gaps) => {
        let [seenAt, kept] = [0, []];
        for (const gap of gaps) {
          seenAt += gap * 1000;
          kept = withReading(kept, { seenAt, windows: [] });
        }
        const times = kept.map((reading) => reading.seenAt);
        expect([times.length <= 32, times.at(-1), times]).toEqual([true, seenAt, times.toSorted((a, b) => a - b)]);
      },
    ),
  ));

test('a window is named by its length', () =>
  expect([300, 299, 10_080, 10_079, 43_200].map((windowMinutes) => windowName({ windowMinutes }))).toEqual([
    '5h',
    '5h',
    'week',
    'week',
    '30d',
  ]));

describe("Claude Code's limits", () => {
  const resets_at = Math.floor(Date.now() / 1000) + 3600;
  const tell = (home, log, percent, config) => {
    const input = {
      session_id: log.id,
      transcript_path: log.saveIn(home, config),
      rate_limits: { five_hour: { used_percentage: percent, resets_at } },
    };
    return ctxtop(['statusline', '--json'], { home, input: JSON.stringify(input) }).json;
  };
  const logAt = (id, minutesAgo) => new ClaudeLog({ id, time: Date.now() - minutesAgo * MINUTE }).turn();

  test("an idle session's old figures do not replace later ones, and a subagent's count", () => {
    const home = scratchFolder();
    const [idle, busy] = [logAt('idle', 50), logAt('busy', 1)];
    const told = [
      tell(home, idle, 20),
      tell(home, busy, 45),
      tell(home, idle, 20),
      tell(home, idle, 47),
      tell(home, busy, 45),
    ];
    expect(told.map(used)).toEqual(['300:20', '300:45', '300:45', '300:47', '300:47']);
  });

  test('a stale reading shows its age, and one past its reset is gone', () => {
    const home = scratchFolder();
    tell(home, logAt('idle', 50.5), 20);
    expect(ctxtop(['report', 'idle'], { home }).stdout).toMatch(/Plan +5h .* 20% used, resets in 59m \(seen 50m ago\)/);
    expect(
      ctxtop(['report', 'idle', '--json', '--now', new Date(resets_at * 1000).toISOString()], { home }).json.limits,
    ).toEqual([]);
  });

  test('two accounts are kept apart', () => {
    const home = scratchFolder();
    put(join(home, '.config/ctxtop/config.json'), { folders: { 'claude-code': ['~/.claude-home'] } });
    tell(home, logAt('work', 2), 80);
    tell(home, logAt('hobby', 1), 5, join(home, '.claude-home'));
    expect(['work', 'hobby'].map((id) => used(ctxtop(['report', id, '--json'], { home }).json))).toEqual([
      '300:80',
      '300:5',
    ]);
  });
});

test("Codex's limits are the account's latest, whichever session has them, and not one model's", () => {
  const home = scratchFolder();
  const save = (id, minutesAgo, ...readings) => {
    const log = new CodexLog({ id, time: Date.now() - minutesAgo * MINUTE }).say().answer();
    for (const rate_limits of readings) log.add('event_msg', { type: 'token_count', info: null, rate_limits });
    return log.saveIn(home);
  };
  const week = (used_percent) => ({
    used_percent,
    window_minutes: 10_080,
    resets_at: Math.floor(Date.now() / 1000) + 9000,
  });
  const older = save('older', 30, { primary: { ...week(9), window_minutes: 300 }, secondary: week(50) });
  save(
    'newer',
    5,
    { limit_id: 'codex', primary: week(52), secondary: null },
    { limit_id: 'codex_other', primary: week(1) },
    { primary: null },
  );
  expect(used(ctxtop(['report', older, '--json'], { home }).json)).toBe('10080:52');
});
