import { rmSync } from 'node:fs';

import { describe, expect, test } from 'vitest';
import { audited } from './support/books.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { ctxtop, reportOn, tokensOf } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';

const sizesOf = (log) => reportOn(log).requests.map((request) => request.contextTokens);
const totalsIn = (home, ...args) => ctxtop(['history', '--json', ...args], { home }).json.totals;
const replies = (log) => log.records.filter((record) => record.type === 'assistant');

describe('a gateway that gives all responses one id', () => {
  const relayed = (options, requestIdOf) => {
    const log = new ClaudeLog(options).say().read('a.ts', 9000).read('b.ts', 9000).answer().turn();
    const sizes = sizesOf(log);
    for (const [index, row] of replies(log).entries()) {
      row.message.id = 'relay';
      row.requestId = requestIdOf(index);
    }
    return [log, sizes];
  };

  test.each([
    ['no request id', () => undefined],
    ['one request id', () => 'req'],
    ['request ids', (index) => `req${index}`],
  ])('with %s', (_name, requestIdOf) => {
    const home = scratchFolder();
    const [log, sizes] = relayed({}, requestIdOf);
    expect(sizesOf(log)).toEqual(sizes);
    expect(audited(home, log.saveIn(home)).requests).toHaveLength(4);
    relayed({ id: 'twin', time: log.time }, requestIdOf)[0].saveIn(home);
    expect(totalsIn(home).requests).toBe(8);
  });

  const fixed = { message: { id: 'msg_relay' }, row: { requestId: 'req' } };
  const result = (log) => log.say([{ type: 'tool_result', tool_use_id: 'a', content: 'Ok.' }]);
  test.each([
    [
      'rows that never stop',
      (log, size) => result(log).answer({ ...fixed, size, message: { id: 'msg_relay', stop_reason: null } }),
    ],
    [
      'a first row with no usage',
      (log, size) =>
        result(log)
          .answer({ ...fixed, size: 0, read: 0, write: 0 })
          .answer({ ...fixed, size }),
    ],
    ['equal usage', (log) => log.turn('Again.', { ...fixed, size: 30_000, read: 0 })],
    [
      'input that comes as an attachment',
      (log, size) => log.attach({ type: 'queued_command', prompt: 'More.' }).answer({ ...fixed, size }),
    ],
  ])('with %s', (_name, step) => {
    const home = scratchFolder();
    const log = [30_000, 40_000, 50_000].reduce(step, new ClaudeLog().say());
    expect(audited(home, log.saveIn(home)).requests).toHaveLength(3);
  });

  test('two sessions that open alike are two', () => {
    const home = scratchFolder();
    for (const time of [1e12, 1.1e12]) new ClaudeLog({ id: `s${time}`, time }).turn('Go.', fixed).saveIn(home);
    expect(totalsIn(home).requests).toBe(2);
  });
});

test("a tool's result between two rows of one response starts no request", () => {
  const log = new ClaudeLog().say().read('a.ts', 900);
  const [{ message }] = replies(log);
  log.add({ type: 'assistant', message: { ...message, content: [{ type: 'text', text: 'And more.' }] } });
  expect(sizesOf(log)).toHaveLength(1);
});

test("a response's last row has its true model and usage", () => {
  const home = scratchFolder();
  const log = new ClaudeLog({ model: 'claude-fable-5' }).fill(50_000).say().read('a.ts', 9000);
  const message = { id: 'shared' };
  log.answer({ size: 80_000, output: 900, message: { ...message, stop_reason: null } });
  log.with({ model: 'claude-opus-4-8' }).answer({ size: 59_100, read: 0, output: 300, message });
  const report = audited(home, log.saveIn(home));
  expect(report.requests.at(-1)).toMatchObject({ contextTokens: 59_100, outputTokens: 300, model: 'claude-opus-4-8' });
  expect(report.context.categories.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(59_100);
  expect(tokensOf(report, 'unattributed')).toBeLessThan(100);
  expect(reportOn(log.turn()).context.tokens).toBe(59_408);
});

test("the last row also wins after a tool's result, for the cache's tier, and for what the window is proven to hold", () => {
  const home = scratchFolder();
  const streaming = { message: { id: 'shared', stop_reason: null } };
  const log = new ClaudeLog({ model: 'claude-sonnet-4-5', tier: '5m' }).say();
  log.answer({ ...streaming, size: 260_000, read: 0 }).answer({ ...streaming, size: 130_000, read: 0 });
  log.say([{ type: 'tool_result', tool_use_id: 'a', content: 'Ok.' }]);
  log.with({ tier: '1h' }).answer({ message: { id: 'shared' }, size: 130_000, read: 0 });
  const { requests, context, cache } = audited(home, log.saveIn(home));
  expect([requests.length, context.window, cache.ttlSeconds]).toEqual([1, 200_000, 3600]);
});

describe('replayed history belongs to the session that made it', () => {
  test('an aside', () => {
    const home = scratchFolder();
    const parent = new ClaudeLog().fill(100_000);
    const path = parent.saveIn(home);
    parent.turn('Which port?');
    const aside = parent.records.map((row) => `${JSON.stringify({ ...row, isSidechain: true, agentId: 'aside' })}\n`);
    put(path.replace('.jsonl', '/subagents/agent-aside.jsonl'), aside.join(''));
    expect(audited(home, path).subagents).toMatchObject([{ requests: 1, costUsd: expect.closeTo(0.05, 2) }]);
  });

  test('a branch', () => {
    const home = scratchFolder();
    const log = new ClaudeLog().fill(100_000);
    const { costUsd } = reportOn(log, { path: log.saveIn(home) }).session;
    for (const row of log.records) row.forkedFrom = { sessionId: log.id };
    const branch = reportOn(log, { path: log.with({ id: 'branch' }).turn().saveIn(home) });
    expect(branch.session.costUsd).toBeCloseTo(0.05, 2);
    expect(totalsIn(home).costUsd).toBeCloseTo(costUsd + branch.session.costUsd, 4);
  });

  const source = { subagent: { thread_spawn: { parent_thread_id: 'thread-a' } } };
  const isCount = ({ payload }) => payload.type === 'token_count';
  test.each([
    ['a Codex child that copies all', { source, forked_from_id: 'thread-a' }, (records) => records.slice(1)],
    ["a Codex child that copies its parent's first record too", { source }, (records) => records],
    ['a Codex child that copies only the counts', { source }, (records) => records.filter(isCount)],
    [
      'a Codex fork',
      { forked_from_id: 'thread-a' },
      (records) => records.filter(({ type }) => type !== 'turn_context').slice(1),
    ],
  ])('%s', (_name, meta, copied) => {
    for (const isUnderOwnTurn of [false, true]) {
      const home = scratchFolder();
      const parent = new CodexLog({ style: 'count', time: Date.now() - 9 * 86_400_000 }).turn().turn();
      const path = parent.saveIn(home);
      const { size, last, total, time } = parent.wait(5 * 86_400);
      for (const id of ['thread-b', 'thread-c']) {
        const child = new CodexLog({ id, style: 'count', meta, time });
        if (isUnderOwnTurn) child.say();
        for (const { type, payload } of copied(parent.records)) child.add(type, payload);
        Object.assign(child, { size, last, total }).turn().saveIn(home);
      }
      expect([totalsIn(home).requests, totalsIn(home, '--since', new Date(time).toISOString()).requests]).toEqual([
        4, 2,
      ]);
      if (meta.source) expect(audited(home, path).subagents.map(({ requests }) => requests)).toEqual([1, 1]);
    }
  });
});

describe('Codex threads', () => {
  const spawned = (parent_thread_id) => ({ source: { subagent: { thread_spawn: { parent_thread_id } } } });

  test("a subagent's subagent counts with the session, and so does a child that wrote only its counts", () => {
    const home = scratchFolder();
    const path = new CodexLog().turn().saveIn(home);
    const child = new CodexLog({ id: 'thread-b', style: 'count', meta: spawned('thread-a') }).turn('Go.', {
      size: 30_000,
    });
    child.records = child.records.filter(({ payload }) => payload.role !== 'assistant');
    child.saveIn(home);
    new CodexLog({ id: 'thread-c', meta: spawned('thread-b') }).turn().saveIn(home);
    expect(audited(home, path).totals).toMatchObject({ sessions: 1, requests: 3 });
  });

  test("a fork's copy is known through its origin's base, and the index follows the origin's coming and going", () => {
    const home = scratchFolder();
    const first = new CodexLog({ style: 'count' }).turn('Go.', { size: 90_000 });
    const base = first.saveIn(home);
    const history_base = { thread_id: 'thread-a', end_ordinal_exclusive: first.ordinal };
    new CodexLog({ id: 'thread-b', meta: { history_base } }).saveIn(home);
    const fork = new CodexLog({ id: 'thread-c', style: 'count', meta: { forked_from_id: 'thread-b' } }).turn('Go.', {
      size: 90_000,
    });
    fork.turn().saveIn(home);
    const cost = () =>
      ctxtop(['sessions', '--json'], { home }).json.sessions.find(({ id }) => id === 'thread-c').costUsd;
    const own = cost();
    rmSync(base);
    expect(cost()).toBeCloseTo(own + 0.3608, 4);
    first.saveIn(home);
    expect(cost()).toBe(own);
  });
});
