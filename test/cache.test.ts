import { describe, expect, test } from 'vitest';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { reportOn } from './support/run.ts';

const large = (options) => new ClaudeLog(options).fill(100_000);
const lastMiss = (log) => reportOn(log).requests.at(-1).miss;
const cacheAfter = (log, seconds) =>
  reportOn(log, { now: Date.parse(reportOn(log).requests.at(-1).time) + seconds * 1000 }).cache;

describe('the clock', () => {
  test.each([
    ['1h', 3299, 'warm'],
    ['1h', 3300, 'expiring'],
    ['1h', 3600, 'cold'],
    ['5m', 239, 'warm'],
    ['5m', 240, 'expiring'],
    ['5m', 300, 'cold'],
  ])('on the %s tier, %i seconds after sending, it is %s', (tier, seconds, state) => {
    expect(cacheAfter(large({ tier }), seconds).state).toBe(state);
  });

  test('it starts when the request is sent, not when it is answered', () => {
    const log = large({ tier: '5m' }).say().wait(280).answer();
    expect(reportOn(log.wait(30)).cache.state).toBe('cold');
  });

  test('a local command or a subagent does not renew it; a request on its way and a compaction do', () => {
    const idle = () => large({ tier: '5m' }).wait(290);
    const stateOf = (log) => reportOn(log.wait(20)).cache.state;
    const sending = idle();
    sending.note({ type: 'api-request', id: 'r', timestamp: new Date(sending.time).toISOString() });
    const logs = [
      idle().command('cost', 'Nothing.'),
      idle()
        .with({ everyRow: { isSidechain: true } })
        .turn(),
      sending,
      idle().compact(),
    ];
    expect(logs.map(stateOf)).toEqual(['cold', 'cold', 'warm', 'warm']);
  });

  test('with no cache figures it is off, and no request is a miss', () => {
    const report = reportOn(new ClaudeLog().turn('Hi.', { read: 0, write: 0 }).turn('More.', { read: 0, write: 0 }));
    expect([report.cache.state, report.requests.map((request) => request.miss)]).toEqual(['off', [null, null]]);
  });
});

describe('known invalidations', () => {
  test.each([
    ['claude-opus-5', 'model', 'Set model to Sonnet 5', 'model changed to Sonnet 5'],
    ['claude-opus-5', 'model', 'Kept model as Opus 5', null],
    ['claude-opus-5', 'effort', 'Set effort level to low', 'effort changed to low'],
    ['claude-opus-5', 'effort', 'Set effort level to high', null],
    ['claude-opus-5-6', 'effort', 'Set effort level to low', null],
    ['us.anthropic.claude-opus-5-6-v1:0', 'effort', 'Set effort level to low', 'effort changed to low'],
  ])('on %s, /%s saying "%s"', (model, name, output, invalidation) => {
    const log = new ClaudeLog({ model }).turn('Hi.', { row: { effort: 'high' } }).command(name, output);
    expect(reportOn(log).cache).toMatchObject({ invalidation, state: invalidation ? 'cold' : 'warm' });
  });

  test('switching back before any request finds the cache still warm', () => {
    const log = large().command('model', 'Set model to Sonnet 5').command('model', 'Set model to Opus 5');
    expect(reportOn(log).cache.state).toBe('warm');
  });
});

describe('misses', () => {
  const diagnosed = (type) => ({ read: 0, message: { diagnostics: { cache_miss_reason: { type } } } });

  test('a miss loses over 5%, and costs the write price less the read price', () => {
    expect(lastMiss(large().turn('Hi.', { read: 95_000 }))).toBeNull();
    expect(lastMiss(large().turn('Hi.', { read: 89_998 }))).toMatchObject({ lostTokens: 10_000, extraUsd: 0.095 });
  });

  test.each([
    ['model', (log) => log.wait(9000).with({ model: 'claude-sonnet-5' }).turn('Hi.', diagnosed('tools_changed'))],
    ['ttl', (log) => log.wait(9000).turn('Hi.', diagnosed('tools_changed'))],
    ['tools', (log) => log.with({ version: '2.1.231' }).turn('Hi.', diagnosed('tools_changed'))],
    [
      'settings',
      (log) => log.turn('Hi.', { row: { effort: 'high' } }).turn('Hi.', { read: 0, row: { effort: 'low' } }),
    ],
    ['upgrade', (log) => log.with({ version: '2.1.231' }).turn('Hi.', diagnosed('unavailable'))],
    ['unexplained', (log) => log.turn('Hi.', diagnosed('previous_message_not_found'))],
  ])('the firmest evidence names the cause: %s', (cause, next) => expect(lastMiss(next(large())).cause).toBe(cause));

  describe('where the client records its requests', () => {
    const tool = (name, more) => ({ name, description: 'Does it.', ...more });
    const first = {
      system: [{ text: '# Role\nHelp.\n# Tone\nPlain.' }],
      tools: [tool('Read'), tool('Bash')],
      tail: ['a', 'b'],
    };
    const missBetween = (changes) => {
      const log = new ClaudeLog({ version: '2.1.358' });
      log.note({ type: 'api-request-blob', hash: 'b', message: { role: 'user', content: 'Mind the tabs.' } });
      [first, { ...first, ...changes }].forEach(({ tail, ...shape }, index) => {
        log.say().note({ type: 'api-request-shape', shapeHash: `s${index}`, shape });
        log
          .note({ type: 'api-request', id: `r${index}`, shapeHash: `s${index}`, keep: 0, tail })
          .answer({ read: 0, row: { requestRef: `r${index}` } });
      });
      return `${lastMiss(log).cause}: ${lastMiss(log).detail}`;
    };
    test.each([
      [{ tools: [tool('Read'), tool('mcp__db__ask')] }, 'tools: added mcp__db__ask; removed Bash'],
      [{ tools: [tool('Bash'), tool('Read')] }, 'tools: the order changed'],
      [{ system: [{ text: '# Role\nHelp.\n# Tone\nWarm.' }] }, 'system: system prompt: changed block 1 "Tone"'],
      [{ tail: ['a', 'x', 'c'] }, 'messages: message 2 of 2 was rewritten (user: "Mind the tabs.")'],
      [
        { tail: ['a', 'b', 'c'], tools: [...first.tools, tool('Late', { defer_loading: true })] },
        'unexplained: nothing on record changed',
      ],
    ])('%j', (changes, expected) => expect(missBetween(changes)).toBe(expected));
  });
});

test('a compaction changes the project and conversation layers, and leaves the start-up payload stable', () => {
  const log = new ClaudeLog().attach({ type: 'skill_listing', content: '- a: b' }).fill(40_000).compact();
  const { layers } = reportOn(log.attach({ type: 'skill_listing', content: '- a: b' }).turn().turn()).cache;
  expect(layers.map(({ name, stableFor, lastChange }) => [name, stableFor, lastChange?.reason])).toEqual([
    ['Start-up', log.count, undefined],
    ['Project', 2, 'compacted'],
    ['Conversation', 2, 'compacted'],
  ]);
});

test('a request that was interrupted on its way does not hide a change of model', () => {
  const log = new ClaudeLog().turn().say();
  log
    .note({ type: 'api-request', id: 'r', timestamp: new Date(log.time).toISOString() })
    .say('[Request interrupted by user]');
  expect(reportOn(log.command('model', 'Set model to Sonnet 5')).cache.state).toBe('cold');
});

test.each([
  ['Set model to Sonnet 9.9', 'model changed to claude-sonnet-9-9'],
  ['Set model to Default (Opus 5 with 1M context)', null],
])('/model saying "%s"', (output, invalidation) => {
  expect(reportOn(new ClaudeLog().turn().command('model', output)).cache.invalidation).toBe(invalidation);
});

describe('where a miss broke', () => {
  const missAt = (log, read) => lastMiss(log.say().answer({ read }));

  test('it is the first item that was not read, with the request that first sent it', () => {
    const sizes = reportOn(large()).requests.map((request) => request.contextTokens);
    expect(missAt(large(), sizes[3] + 5000).brokeAt).toEqual({
      tokens: sizes[3] + 5000,
      label: 'Read part3.ts',
      request: 5,
    });
  });

  test('a read that ends with an earlier request breaks at the reply to it', () => {
    const log = large().turn('One.');
    const { cached } = log;
    log.say('Two.').read('a.ts', 20_000).answer();
    expect(missAt(log, cached).brokeAt.label).toBe('All set.');
  });

  test('before the conversation it is a layer, also after a compaction', () => {
    const compacted = () => large().compact().fill(90_000);
    expect(
      [missAt(large(), 0), missAt(compacted(), 9000), missAt(compacted(), 22_000)].map(({ brokeAt }) => brokeAt.label),
    ).toEqual(['System prompt and tools', 'System prompt and tools', 'First message after the compaction']);
  });
});

describe('a miss with no proven cause', () => {
  const searched = () =>
    large().tool('ToolSearch', {}, 800, { text: [{ type: 'tool_reference', tool_name: 'WebFetch' }] });

  test('has the events just before it as suspects', () => {
    const logs = [searched(), large().say('[Request interrupted by user]').say(), large().say()];
    expect(logs.map((log) => lastMiss(log.answer({ read: 0 })).suspects)).toEqual([
      ['tool-search'],
      ['interruption'],
      [],
    ]);
    expect(lastMiss(searched().wait(4000).say().answer({ read: 0 }))).toMatchObject({ cause: 'ttl', suspects: [] });
  });

  test('is part of a pattern from the third on, which names the hook', () => {
    const patternOf = (count) => {
      const log = large();
      for (let turn = 0; turn < count; turn++)
        log
          .say()
          .attach({ type: 'hook_additional_context', hookName: 'UserPromptSubmit', content: ['Mind the style.'] })
          .answer({ read: 12_000 });
      return reportOn(log).cache.missPattern;
    };
    expect([patternOf(2), patternOf(3)]).toEqual([
      null,
      'Of the 3 misses that no pause, setting or upgrade explains, all came with a new prompt; all came just after text from the hook UserPromptSubmit; all broke at "System prompt and tools".',
    ]);
  });

  test("is the provider's in Codex if it is a one-off and the next request hits", () => {
    const suspectsWith = (...reads) => {
      const log = new CodexLog().say().answer({ size: 60_000 });
      for (const read of reads) log.say().answer({ read });
      return reportOn(log).requests.flatMap(({ miss }) => miss?.suspects ?? []);
    };
    expect([suspectsWith(3456, 60_000), suspectsWith(3456), suspectsWith(3456, 3456, 60_000)]).toEqual([
      ['provider'],
      [],
      [],
    ]);
  });
});
