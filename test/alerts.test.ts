import { expect, test } from 'vitest';
import { Alerts } from '../src/live/alerts.ts';
import { claimsIn } from '../src/platform/claims.ts';
import { ClaudeLog, T0 } from './support/claude-log.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';
import { screenOf } from './support/screen.ts';

const messagesOf = (alerts, screen, changes) =>
  alerts.next({ ...screen.store.getState(), ...changes }).map(({ message }) => message);

test('entering the dumb zone alerts once, and again after a compaction; opening a session that is there does not', () => {
  const log = new ClaudeLog().fill(120_000, 'Tidy up.');
  const [screen, alerts] = [screenOf(log), new Alerts(T0)];
  const alertsAt = (size) => {
    put(screen.feed.transcript.source.key, log.fill(size));
    screen.feed.read();
    return messagesOf(alerts, screen, { now: log.time });
  };
  const entered = ['shop "Tidy up." has entered the dumb zone, at 205.0k tokens.'];
  expect([alertsAt(130_000), alertsAt(205_000), alertsAt(215_000)]).toEqual([[], entered, []]);
  expect(messagesOf(new Alerts(T0), screen, { now: log.time })).toEqual([]);
  log.compact();
  expect([alertsAt(50_000), alertsAt(205_000)]).toEqual([[], entered]);
});

test('an expiry alerts once, and not while snoozed', () => {
  const log = new ClaudeLog().fill(120_000).wait(3400);
  const [alerts, screen] = [new Alerts(T0), screenOf(log)];
  expect(messagesOf(alerts, screen)).toEqual([expect.stringContaining('about to go cold')]);
  expect(messagesOf(alerts, screen, { now: log.time + 5000 })).toEqual([]);
  expect(screen.text).toContain('Taking a break?');
  expect(screen.press('x').text).not.toContain('Taking a break?');
  expect(messagesOf(new Alerts(T0), screen)).toEqual([]);
});

test('each wait for the user alerts once, and again when it is about to cost the cache', () => {
  const log = new ClaudeLog({ tier: '5m' }).fill(120_000, 'Ship it.').say();
  log.answer({ content: [{ type: 'tool_use', id: 'push', name: 'Bash', input: { command: 'git push' } }] });
  const [alerts, screen] = [new Alerts(T0), screenOf(log)];
  const waiting = (since, seconds) =>
    messagesOf(alerts, screen, {
      client: { startedAt: 0, state: 'waiting', since, waitingFor: 'permission prompt' },
      now: log.time + seconds * 1000,
    });
  expect([
    waiting(T0 - 1, 0),
    waiting(T0 + 1, 0),
    waiting(T0 + 1, 100),
    waiting(T0 + 1, 250),
    waiting(T0 + 1, 260),
  ]).toEqual([
    [],
    ['shop "Ship it." needs you: permission prompt.'],
    [],
    ['shop "Ship it." still needs you, and its cache is about to go cold, which costs $0.69.'],
    [],
  ]);
});

test('a pace that reaches a limit alerts once for that window', () => {
  const log = new ClaudeLog().turn();
  const reading = (minutes, usedPercent) => ({
    seenAt: T0 + minutes * 60_000,
    windows: [{ windowMinutes: 300, usedPercent, resetsAt: T0 + 4 * 3_600_000 }],
  });
  const [alerts, screen] = [new Alerts(T0), screenOf(log)];
  const after = (minutes, percent) =>
    messagesOf(alerts, screen, {
      limitReadings: [reading(0, 10), reading(minutes, percent)],
      now: T0 + minutes * 60_000,
    });
  expect([after(20, 12), after(30, 40), after(35, 50)]).toEqual([
    [],
    ['Claude Code: 40% of the 5h limit is used. At this pace it is full in about 1h, and it resets in 3h 30m.'],
    [],
  ]);
});

test('of two processes one claims an event, and both do where nothing can be written', () => {
  const both = (folder) => [claimsIn(folder)('event'), claimsIn(folder)('event')];
  expect([both(scratchFolder()), both(scratchFile(''))]).toEqual([
    [true, false],
    [true, true],
  ]);
});

test('a dialog, which the user may have opened, alerts only once it has been left for two minutes', () => {
  const [alerts, screen] = [new Alerts(T0 - 1), screenOf(new ClaudeLog().turn())];
  const client = { startedAt: 0, state: 'waiting', since: T0, waitingFor: 'dialog open', isInDialog: true };
  expect([60, 120].map((seconds) => messagesOf(alerts, screen, { client, now: T0 + seconds * 1000 }).length)).toEqual([
    0, 1,
  ]);
});
