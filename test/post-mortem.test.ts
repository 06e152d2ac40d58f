import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeLog, prose } from './support/claude-log.ts';
import { ctxtop, reportOn } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';

describe('dead weight', () => {
  const deadIn = (log) =>
    Object.fromEntries(
      reportOn(log.answer()).context.items.flatMap((item) => (item.dead ? [[item.id, item.dead]] : [])),
    );
  const file = { file_path: '/srv/shop/a.ts' };
  test.each([
    ['a file read again', (log) => log.read('a.ts', 900), { first: 'read again' }],
    ['a file rewritten', (log) => log.tool('Write', file, 20), { first: 'rewritten' }],
    ['not one merely edited', (log) => log.tool('Edit', file, 20), {}],
    ['nor one of which another stretch is read', (log) => log.tool('Read', { ...file, offset: 400 }, 900), {}],
    ['nor one that the client says is unchanged', (log) => log.read('a.ts', 30), {}],
    [
      'the same output twice',
      (log) => ['x', 'y'].reduce((own, id) => own.tool('Bash', { command: id }, 500, { id, text: prose(400) }), log),
      { x: 'repeated' },
    ],
    [
      'a failure, once something has followed it',
      (log) => ['x', 'y'].reduce((own, id) => own.tool('Bash', { command: id }, 500, { id, fails: true }), log),
      { x: 'failed' },
    ],
  ])('%s', (_name, next, expected) =>
    expect(deadIn(next(new ClaudeLog().say().read('a.ts', 900, { id: 'first' })))).toEqual(expected),
  );
});

test("an item's carrying cost is a write, each read, and a write again after a miss", () => {
  const log = new ClaudeLog()
    .say()
    .read('a.ts', 10_000, { id: 'one' })
    .answer()
    .turn()
    .turn()
    .turn('Back.', { read: 15_000 });
  const { context } = reportOn(log);
  expect(context.items.find((item) => item.id === 'one').carriedUsd).toBeCloseTo(0.1 + 0.005 + 0.005 + 0.1, 6);
});

test('the best place to have compacted is the pause before the long stretch, and a short session has none', () => {
  const log = new ClaudeLog().fill(150_000);
  const pause = log.count;
  log.say('Next task.');
  for (let step = 0; step < 40; step++) log.read(`${step}.ts`, 100);
  expect(reportOn(log.answer()).bestCompaction).toMatchObject({ afterRequest: pause, contextTokens: 150_000 });
  expect(reportOn(new ClaudeLog().fill(150_000).turn()).bestCompaction).toBeNull();
});

test('the post-mortem has each section', () => {
  const home = scratchFolder();
  const log = new ClaudeLog()
    .fill(90_000)
    .wait(7200)
    .turn('Back again.', { read: 0 })
    .compact()
    .say()
    .read('a.ts', 9000)
    .read('a.ts', 9000)
    .answer();
  const path = log.saveIn(home);
  const helper = new ClaudeLog({
    id: 'h',
    tier: '5m',
    everyRow: { isSidechain: true, agentId: 'h', sessionId: log.id },
  }).fill(60_000);
  put(join(dirname(path), log.id, 'subagents/agent-h.jsonl'), helper);
  put(join(dirname(path), log.id, 'subagents/agent-h.meta.json'), { agentType: 'Explore', description: 'Find it' });
  const { stdout } = ctxtop([path], { home });
  for (const expected of [
    /Dead weight +~9\.0k/,
    /90\.0k +\$0\.85 +expired +idle for 2h/,
    /90\.0k +23\.0k +manual/,
    /1 subagent .* ~40\.0k stayed out/,
    /Explore: Find it .*60\.0k/,
  ])
    expect(stdout).toMatch(expected);
});
