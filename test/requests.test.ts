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
