import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { audited } from './support/books.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { GeminiLog } from './support/gemini-log.ts';
import { ctxtop, reportOn } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';

const costOf = (log, place) => reportOn(log, place).session.costUsd;
const auditedAlone = (log, home = scratchFolder()) => audited(home, log.saveIn(home));
const plain = (input_tokens, output_tokens, rest) => ({ input_tokens, output_tokens, ...rest });

describe('surcharges', () => {
  test.each([
    ['claude-opus-5', { usage: { speed: 'fast' } }, 2],
    ['claude-opus-4-6', { usage: { speed: 'fast' } }, 6],
    ['claude-opus-5', { usage: { speed: 'fast', inference_geo: 'us' } }, 2.2],
    ['claude-opus-5', { row: { requestedModel: 'eu.anthropic.claude-opus-5' } }, 1.1],
    ['claude-opus-5', { row: { requestedModel: 'global.anthropic.claude-opus-5' } }, 1],
    ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', {}, 1.1],
    ['us.anthropic.claude-sonnet-4-20250514-v1:0', {}, 1],
  ])('%s with %j', (model, options, factor) => {
    const standard = costOf(new ClaudeLog({ model: model.replace('us.anthropic.', '') }).turn());
    expect(auditedAlone(new ClaudeLog({ model }).turn('Go.', options)).session.costUsd).toBeCloseTo(
      factor * standard,
      5,
    );
  });

  test('fast mode on a model whose factor is not known has no price', () => {
    expect(costOf(new ClaudeLog({ model: 'claude-sonnet-5' }).turn('Go.', { usage: { speed: 'fast' } }))).toBe(null);
  });

  test.each([
    ['msg_vrtx_1', { CLOUD_ML_REGION: 'europe-west1' }, 1.1],
    ['msg_vrtx_1', { CLOUD_ML_REGION: 'global' }, 1],
    ['msg_bdrk_1', { ANTHROPIC_MODEL: 'us.anthropic.claude-opus-5' }, 1.1],
    ['msg_1', { CLOUD_ML_REGION: 'europe-west1' }, 1],
  ])('the response %s under %j', (id, env, factor) => {
    const home = scratchFolder();
    put(join(home, '.claude/settings.json'), { env });
    const { session } = auditedAlone(new ClaudeLog().turn('Go.', { message: { id } }), home);
    expect(session.costUsd).toBeCloseTo(factor * costOf(new ClaudeLog().turn()), 5);
  });

  test.each([
    ['gpt-5.6-sol', 'priority', 2],
    ['gpt-5.5', 'priority', 2.5],
    ['gpt-5.6-sol', 'flex', 0.5],
    ['gpt-5.6-sol', 'default', 1],
  ])('%s in the tier %s', (model, service_tier, factor) => {
    const log = new CodexLog({ model }).add('event_msg', {
      type: 'thread_settings_applied',
      thread_settings: { service_tier },
    });
    expect(auditedAlone(log.turn()).session.costUsd).toBeCloseTo(factor * costOf(new CodexLog({ model }).turn()), 5);
  });
});

test.each([
  ['2026-08-20T23:00Z', 100_000, 5, 30],
  ['2026-08-21T01:00Z', 100_000, 4, 20],
  ['2026-08-20T23:00Z', 300_000, 10, 45],
  ['2026-08-21T01:00Z', 300_000, 8, 30],
])('on %s a prompt of %i tokens costs $%d in and $%d out', (day, size, input, output) => {
  const log = new CodexLog({ time: Date.parse(day) }).turn('Go.', { size });
  expect(costOf(log)).toBeCloseTo((size * input + 40 * output) / 1e6, 5);
});

test('each web search costs a cent', () => {
  const log = new ClaudeLog().turn('Go.', { usage: { server_tool_use: { web_search_requests: 7 } } });
  expect(auditedAlone(log).session.costUsd).toBeCloseTo(costOf(new ClaudeLog().turn()) + 0.07, 5);
});

describe('iterations', () => {
  const answer = plain(30_000, 100, { type: 'message' });
  const reportWith = (...iterations) => auditedAlone(new ClaudeLog().turn('Go.', { usage: { iterations } }));

  test("an advisor's tokens and dollars count, and its prompt is not the window", () => {
    const { totals, context } = reportWith(
      answer,
      plain(1e5, 1000, { type: 'advisor_message', model: 'claude-fable-5' }),
    );
    expect([context.tokens, totals.promptTokens, totals.outputTokens, totals.costUsd]).toEqual([
      30_000, 130_000, 1100, 1.2025,
    ]);
  });

  test('one with no price is counted as such', () => {
    const { session } = reportWith(answer, plain(1e5, 1000, { type: 'advisor_message', model: 'other' }));
    expect(session).toMatchObject({ costUsd: 0.1525, unpricedRequests: 1 });
  });

  test.each([
    [0, 0.1525],
    [100, 0.305],
  ])('a declined attempt with %i tokens of output', (output, costUsd) => {
    const { session } = reportWith(plain(30_000, output, { type: 'message' }), { ...answer, type: 'fallback_message' });
    expect(session.costUsd).toBe(costUsd);
  });

  test("the provider's compaction is billed, and is no miss", () => {
    const summary = plain(150_000, 2000, { type: 'compaction' });
    const before = new ClaudeLog().fill(150_000);
    const usd = costOf(before);
    const report = auditedAlone(before.turn('Go.', { usage: { iterations: [summary, answer] } }));
    expect([report.context.tokens, report.totals.misses, report.compactions.length]).toEqual([30_000, 0, 1]);
    expect(report.context.items.filter(({ label }) => label.startsWith('Read'))).toEqual([]);
    expect(report.session.costUsd).toBeCloseTo(usd + 0.8 + 0.1525, 5);
  });

  test.each([
    [
      'after the answer',
      { iterations: [plain(150_000, 100, { type: 'message' }), plain(150_000, 3000, { type: 'compaction' })] },
      303_100,
    ],
    [
      'alone',
      {
        ...plain(0, 0, { cache_read_input_tokens: 0, cache_creation_input_tokens: 0 }),
        iterations: [plain(150_000, 3000, { type: 'compaction' })],
      },
      153_000,
    ],
  ])('so is one that comes %s', (_name, usage, tokens) => {
    const { totals, compactions } = auditedAlone(
      new ClaudeLog().turn('Go.', { usage }).turn('On.', { size: 20_000, read: 0 }),
    );
    expect([totals.promptTokens + totals.outputTokens - 20_006, totals.misses, compactions.length]).toEqual([
      tokens,
      0,
      1,
    ]);
  });
});

test("a compaction's own call is part of the session's bill", () => {
  const home = scratchFolder();
  const log = new ClaudeLog().turn();
  const path = log.saveIn(home);
  const calls = new ClaudeLog({ time: log.time, everyRow: { isSidechain: true, agentId: 'model-calls' } })
    .attach({ type: 'model_call', source: 'compact', sent: { model: 'claude-opus-5' } })
    .say('Sum it up.')
    .attach({ type: 'model_call', source: 'compact', came: { usage: plain(20_000, 4000) } });
  put(path.replace('.jsonl', '/subagents/model-calls/calls.jsonl.record'), calls);
  const { session, subagents, totals } = audited(home, path);
  expect([subagents, totals.outputTokens]).toEqual([[], 4006]);
  expect(session.costUsd).toBeCloseTo(costOf(log) + 0.2, 5);
  expect(ctxtop(['report', path, '--at', '1', '--json'], { home }).json.session.costUsd).toBe(costOf(log));
});

test.each([
  [
    'Claude Code',
    () =>
      new ClaudeLog()
        .turn()
        .say('Done.', { toolUseResult: { agentId: 'a1' } })
        .answer(),
  ],
  [
    'Codex',
    () =>
      new CodexLog().turn().add('event_msg', {
        type: 'item_completed',
        item: { type: 'SubAgentActivity', kind: 'started', agent_thread_id: 'thread-b' },
      }),
  ],
  [
    'Gemini CLI',
    () => {
      const log = new GeminiLog().say().answer();
      log.records.findLast(({ type }) => type === 'gemini').toolCalls = [
        { id: 'c', name: 'invoke_agent', agentId: 'a1' },
      ];
      return log;
    },
  ],
])('a subagent of %s whose file is gone is said to be left out', (_name, make) => {
  const home = scratchFolder();
  const path = make().saveIn(home);
  expect(ctxtop([path, '--json'], { home }).json.session.missingSubagents).toBe(1);
  expect(ctxtop(['report', path], { home }).stdout).toContain(
    '1 subagent with no transcript on disk, left out of the cost',
  );
});

test('history and config use and name the prices in force', () => {
  const home = scratchFolder();
  new ClaudeLog().turn().saveIn(home);
  put(join(home, '.claude/CLAUDE.md'), 'oak '.repeat(4000));
  const text = (...args) => ctxtop([...args, '--prices', '100,100,100'], { home, env: { COLUMNS: '120' } }).stdout;
  expect(text('history')).toContain('Dollars are your prices.');
  expect(text('config')).toMatch(/\$\d\d\S* per 100 warm requests at your prices/);
});
