import { describe, expect, test } from 'vitest';
import { ClaudeLog, prose } from './support/claude-log.ts';
import { reportOn, tokensOf, transcriptAt } from './support/run.ts';
import { scratchFile } from './support/scratch.ts';

const thinking = (tokens) => ({
  content: [
    { type: 'thinking', thinking: '', signature: 'sealed' },
    { type: 'text', text: 'Yes.' },
  ],
  output: tokens + 5,
  usage: { output_tokens_details: { thinking_tokens: tokens } },
});

describe('sizes', () => {
  test('a result that arrived alone has the size that usage measured', () => {
    const report = reportOn(new ClaudeLog().say().read('a.ts', 4321, { id: 'one' }).answer());
    expect(report.context.items.find((item) => item.id === 'one')).toMatchObject({
      label: 'Read a.ts',
      tokens: 4321,
      estimated: false,
    });
    expect(tokensOf(report, 'toolCalls')).toBe(70);
  });

  test('rows that share a message id are one request, with the largest output count', () => {
    const log = new ClaudeLog().say().answer(thinking(900));
    log.records[1].message = {
      ...log.records[1].message,
      usage: { ...log.records[1].message.usage, output_tokens: 1 },
    };
    expect(reportOn(log).requests.map((request) => request.outputTokens)).toEqual([905]);
  });

  test('the reply and what follows it are pending until a request measures them', () => {
    const { context } = reportOn(new ClaudeLog().say().answer({ size: 30_000, output: 6 }));
    expect(context).toMatchObject({ tokens: 30_000, pendingTokens: 6, measured: true });
  });

  test('growth that nothing recorded explains is unattributed', () => {
    const report = reportOn(new ClaudeLog().turn('Hello.', { size: 20_000 }).turn('More.', { size: 50_000 }));
    expect(tokensOf(report, 'unattributed')).toBeGreaterThan(29_900);
    expect(tokensOf(report, 'prompts')).toBeLessThan(20);
  });

  test.each([
    [1.5, false],
    [1.8, true],
  ])('a result that measures %f times its estimate leaves growth unattributed: %s', (times, isUnattributed) => {
    const log = new ClaudeLog().turn().say(prose(8000));
    const { tokens, pendingTokens } = reportOn(log).context;
    const report = reportOn(log.answer({ size: Math.round(tokens + pendingTokens * times) }));
    expect(tokensOf(report, 'unattributed') > 0).toBe(isUnattributed);
  });

  test('an unmarked shrink takes the thinking first', () => {
    const log = new ClaudeLog().say().read('a.ts', 5000, { id: 'one' }).answer(thinking(8000)).turn();
    expect(tokensOf(reportOn(log), 'thinking')).toBe(8000);
    const report = reportOn(log.say().answer({ size: log.size - 8000, read: 0 }));
    expect(tokensOf(report, 'thinking')).toBeLessThan(20);
    expect(tokensOf(report, 'one')).toBe(5000);
  });

  test('a recorded start-up payload is itemised', () => {
    const tools = [
      { name: 'Read', description: prose(900) },
      { name: 'mcp__db__ask', description: prose(400) },
      { name: 'Late', defer_loading: true },
    ];
    const files = [{ path: '/srv/shop/CLAUDE.md', content: prose(500) }];
    const log = new ClaudeLog({ version: '2.1.358' })
      .say()
      .attach({ type: 'instructions', files }, `Contents of /srv/shop/CLAUDE.md\n${prose(500)}`)
      .note({ type: 'api-request-shape', shape: { system: [{ text: prose(700) }], tools } })
      .answer({ size: 3200 });
    expect(reportOn(log).context.items.map((item) => `${item.category} ${item.label}`)).toEqual([
      'systemTools Tool Read',
      'mcp Tool db: ask',
      'systemPrompt System prompt',
      'memory CLAUDE.md',
      'prompts Go on.',
    ]);
  });
});

describe('changes of course', () => {
  test('a compaction leaves an estimate of start-up and summary', () => {
    const report = reportOn(new ClaudeLog().fill(90_000).compact());
    expect(report.context.measured).toBe(false);
    expect(report.context.categories.map((category) => category.id)).toEqual(['startup', 'summary']);
  });

  test('a rewind takes the abandoned branch out of the window, not out of the requests', () => {
    const log = new ClaudeLog().turn();
    const before = log.mark();
    const report = reportOn(log.say().read('big.ts', 9000, { id: 'gone' }).answer().with(before).turn('Again.'));
    expect([tokensOf(report, 'gone'), tokensOf(report, 'unattributed'), report.requests.length]).toEqual([0, 0, 4]);
  });

  test('a reply that hangs from an earlier prompt is a retry, and the first attempt leaves the window', () => {
    const log = new ClaudeLog().turn().say('Again.');
    const retry = log.mark();
    const report = reportOn(log.read('a.ts', 5000, { id: 'first' }).answer().with(retry).answer());
    expect(report.context.items.map((item) => item.label).slice(1)).toEqual(['Go on.', 'All set.', 'Again.']);
    expect(report.cache.layers.at(-1).lastChange.reason).toBe('rewound');
  });

  test('cleared tool results leave the window', () => {
    const log = new ClaudeLog().say().read('a.ts', 6000, { id: 'old' }).read('b.ts', 3000, { id: 'new' }).answer();
    log.add({ type: 'system', subtype: 'microcompact_boundary', microcompactMetadata: { compactedToolIds: ['old'] } });
    const report = reportOn(log.say().answer({ size: log.size - 6000, read: 0 }));
    expect([tokensOf(report, 'old'), tokensOf(report, 'new')]).toEqual([0, 3000]);
  });

  test("an inline subagent's requests are not the conversation's", () => {
    const log = new ClaudeLog({ version: '1.0.40' }).turn('Hello.', { size: 21_000 });
    log.with({ everyRow: { isSidechain: true }, parent: null }).turn('Look.', { size: 9000, read: 0 });
    expect(reportOn(log).requests.map((request) => request.contextTokens)).toEqual([21_000]);
  });

  test('--at shows the session as it stood then', () => {
    const report = reportOn(new ClaudeLog().fill(60_000).compact().turn(), { at: 2 });
    expect([report.context.tokens, report.requests.length, report.cache.state]).toEqual([30_078, 2, 'warm']);
  });
});

test.each([
  ['shrinks the context', 'claude-opus-5', (log) => log.say().answer({ size: log.size - 40, read: 0 })],
  ['drops thinking', 'claude-sonnet-4-5', (log) => log.say().answer({ ...thinking(300), size: log.size - 300 })],
])('a request that %s adds only its own steps to the state that it follows', (_name, model, next) => {
  const log = new ClaudeLog({ model }).turn('Start.', { ...thinking(300), size: 150_000 });
  for (let count = 0; count < 200; count++) next(log);
  const { requests } = transcriptAt(scratchFile(log)).readWhole().session;
  const steps = new Set();
  for (const { context } of requests) for (let at = context.conversation; at; at = at.earlier) steps.add(at);
  expect(steps.size).toBeLessThan(requests.length * 6);
  const { context } = reportOn(log);
  expect(context.items.reduce((sum, item) => sum + item.tokens, 0)).toBe(context.tokens);
});

test('where a client records what it sends of attachments, one without that text was not sent', () => {
  const hook = { type: 'hook_additional_context', hookName: 'Start', content: [prose(500)] };
  const hooksAfter = (log) => tokensOf(reportOn(log.attach(hook).turn('Go.', { size: 21_000 })), 'hooks');
  expect(hooksAfter(new ClaudeLog().turn())).toBeGreaterThan(300);
  expect(hooksAfter(new ClaudeLog().attach({ type: 'date' }, 'Monday.').turn())).toBe(0);
});
