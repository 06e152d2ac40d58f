import zlib from 'node:zlib';

import { describe, expect, test } from 'vitest';
import { prose } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { audit, skill } from './support/config.ts';
import { ctxtop, reportOn, tokensOf } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';
import { screenOf } from './support/screen.ts';

test.each(['countFirst', 'countLast', 'record'])(
  'with usage written as %s, an output belongs to the next request and repeats count once',
  (style) => {
    const log = new CodexLog({ style }).say().run('cat src/a.ts', 5000, { id: 'one', reasoning: 300 }).answer();
    const report = reportOn(log);
    expect(report.requests.map((request) => [request.contextTokens, request.cacheReadTokens])).toEqual([
      [12_010, 0],
      [17_350, 12_010],
    ]);
    expect(report.context.items.find((item) => item.id === 'one')).toMatchObject({
      label: 'Read src/a.ts',
      tokens: 5000,
    });
    expect([tokensOf(report, 'thinking'), tokensOf(reportOn(log, { at: 1 }), 'toolResults')]).toEqual([300, 0]);
  },
);

test("the window is the file's, with the client's own percentage beside it", () => {
  expect(reportOn(new CodexLog().turn('Hi.', { size: 60_050 })).context).toMatchObject({
    window: 258_400,
    compactAt: 244_800,
    clientGauge: 'Codex shows 80% left, because it does not count the first 12k',
  });
});

test('injected parts get their categories', () => {
  const log = new CodexLog()
    .inject('developer', `<skills_instructions>${prose(100)}`)
    .inject('user', `# AGENTS.md instructions\n${prose(100)}`)
    .turn('The task.');
  const report = reportOn(log);
  expect([report.session.title, ...report.context.categories.map((category) => category.id)]).toEqual([
    'The task.',
    'systemPrompt',
    'startup',
    'memory',
    'skills',
    'prompts',
  ]);
});

test("a long command's later output is put down to the command", () => {
  const log = new CodexLog().say().run('make all', 50, { status: 'Process running with session ID 77' });
  log.run('', 900, { id: 'later', name: 'write_stdin', input: { session_id: 77 } }).answer();
  expect(reportOn(log).context.items.find((item) => item.id === 'later').label).toBe('Shell make all');
});

describe('the cache', () => {
  test.each([
    [60, 'low', 'warm'],
    [900, 'medium', 'expiring'],
    [4000, 'high', 'cold'],
  ])('after %i idle seconds the risk is %s, with no countdown', (seconds, missRisk, state) => {
    expect(reportOn(new CodexLog().turn().wait(seconds)).cache).toMatchObject({ missRisk, state, expiresAt: null });
  });

  test.each([
    ['gpt-5.5', null, 0],
    ['gpt-5.6-sol', 'unexplained', 9000],
  ])('on %s, losing the cache from the first reasoning on is a miss: %s', (model, cause, kept) => {
    const log = new CodexLog({ model })
      .say()
      .run('make', 11_000, { reasoning: 9000 })
      .run('make', 11_000)
      .answer()
      .say();
    const report = reportOn(log.answer({ size: log.size - 9000 + kept, read: 12_000 }));
    expect([report.requests.at(-1).miss?.cause ?? null, tokensOf(report, 'thinking')]).toEqual([cause, kept]);
    expect(screenOf(log).press('4').text.includes('Not misses: 1 new prompt sent 22k again')).toBe(!cause);
  });

  test("advice names Codex's own command", () => {
    expect(reportOn(new CodexLog().turn().turn('More.', { size: 150_000 })).advice[0].command).toBe('/compact');
  });
});

test("a compaction replaces the history, and the client's estimate after it is ignored", () => {
  const report = reportOn(new CodexLog().say().run('make', 9000).answer().compact());
  expect([report.context.measured, report.requests.length, tokensOf(report, 'toolResults')]).toEqual([false, 2, 0]);
  expect(report.context.tokens).toBeLessThan(15_000);
});

test('a rollback takes whole turns back', () => {
  const log = new CodexLog()
    .turn()
    .say()
    .run('make', 9000, { id: 'gone' })
    .answer()
    .add('event_msg', { type: 'thread_rolled_back', num_turns: 1 });
  const report = reportOn(log.turn('Again.', { size: 12_060 }));
  expect([tokensOf(report, 'gone'), tokensOf(report, 'unattributed'), tokensOf(report, 'replies')]).toEqual([0, 0, 40]);
});

test.each([
  ['a fork', 'thread-b', 'thread-b'],
  ['a revert', 'thread-a', 'thread-a_second'],
])('%s starts from the first part of another file', (_name, id, name) => {
  const home = scratchFolder();
  const parent = new CodexLog().say().run('make', 4000, { id: 'kept' }).answer();
  const { size, last, total, ordinal, time } = parent;
  parent.say().run('make', 9000, { id: 'left' }).answer().saveIn(home);
  const child = Object.assign(
    new CodexLog({
      id,
      ordinal,
      time,
      meta: { history_base: { thread_id: 'thread-a', end_ordinal_exclusive: ordinal } },
    }),
    { size, last, total, turns: 9 },
  );
  const report = reportOn(child, {
    path: child.turn().saveIn(home, { name: `rollout-2026-11-30T10-00-00-${name}.jsonl` }),
  });
  expect([report.session.id, tokensOf(report, 'kept'), tokensOf(report, 'left')]).toEqual([id, 4000, 0]);
  expect(ctxtop(['history', '--json'], { home }).json.totals.requests).toBe(5);
  expect(ctxtop(['sessions', '--json'], { home }).json.sessions.length).toBe(id === 'thread-a' ? 1 : 2);
});

test('a subagent is found from its parent, and is not listed as a session', () => {
  const home = scratchFolder();
  const path = new CodexLog().turn().saveIn(home);
  const source = { subagent: { thread_spawn: { parent_thread_id: 'thread-a', agent_nickname: 'Scout' } } };
  new CodexLog({ id: 'thread-b', meta: { source } }).say().run('make', 7000).answer().saveIn(home);
  expect(ctxtop([path, '--json'], { home }).json.subagents).toMatchObject([
    { title: 'Scout', usedTokens: 7080, returnedTokens: 40 },
  ]);
  expect(ctxtop(['sessions', '--json'], { home }).json.sessions.map((session) => session.id)).toEqual(['thread-a']);
});

test('archived sessions are found under CODEX_HOME', () => {
  const home = scratchFolder();
  const env = { CODEX_HOME: `${home}/own` };
  new CodexLog().turn().saveIn(home, { folder: 'own/archived_sessions' });
  expect(ctxtop(['thread-a', '--json'], { home, env }).json.session.harness).toBe('codex');
});

test.skipIf(zlib.zstdCompressSync)('where Node has no zstd, a compressed rollout is listed with the reason', () => {
  const home = scratchFolder();
  put(
    `${home}/.codex/sessions/rollout-2026-01-01T09-00-00-packed.jsonl.zst`,
    Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 1, 2]),
  );
  expect(ctxtop(['sessions'], { home, env: { COLUMNS: '120' } }).stdout).toContain('Cannot be opened');
  expect(ctxtop(['packed'], { home })).toMatchObject({ status: 1, stderr: expect.stringContaining('zstd -d') });
});

describe('config', () => {
  const codexAudit = (files, from) => audit(files, { harness: 'codex', model: 'gpt-5.5', from });

  test('one file a folder, and the deepest is cut at the cap', () => {
    const long = 'A line of twenty ch\n'.repeat(1000);
    const { names, finding } = codexAudit(
      {
        '~/.codex/AGENTS.md': long,
        'AGENTS.md': long,
        'api/AGENTS.md': 'Passed over.',
        'api/AGENTS.override.md': long,
      },
      'api',
    );
    expect([names('memory'), names('memory', 'never')]).toEqual([
      ['~/.codex/AGENTS.md', '../AGENTS.md', 'AGENTS.override.md'],
      ['AGENTS.md'],
    ]);
    expect(finding('memory-cut')).toMatch(/^AGENTS\.override\.md .*cut after line 639 of 1000/);
  });

  test("skills come from Codex's folders, and servers from config.toml", () => {
    const { names } = codexAudit({
      ...Object.fromEntries(
        ['.agents/skills/group/a', '~/.codex/skills/b', '~/.codex/skills/.system/c', '.claude/skills/d'].map(
          (folder) => [`${folder}/SKILL.md`, skill('Does it.')],
        ),
      ),
      '~/.codex/config.toml': '[mcp_servers.on]\ncommand = "x"\n[mcp_servers.off]\nenabled = false',
    });
    expect([names('skill'), names('mcp', 'on-demand')]).toEqual([['a', 'b'], ['on']]);
  });

  test('counts are exact, special tokens are plain text, and the cache gives the same', () => {
    const place = codexAudit({
      'AGENTS.md': 'hello world',
      '.agents/skills/a/SKILL.md': skill('Does it.', '', '<|endoftext|>'),
    });
    for (const _run of ['fresh', 'cached']) {
      expect(ctxtop(['config', '--harness', 'codex', '--json'], place).json.entries).toMatchObject([
        { tokens: 2 },
        { onDemandTokens: 7 },
      ]);
    }
  });
});

test('Codex: files of one name in two folders are not one file', () => {
  const log = new CodexLog()
    .say()
    .run('', 900, { input: { cmd: 'cat package.json', workdir: '/srv/shop/api' } })
    .run('cd web && cat package.json', 900)
    .answer();
  const results = reportOn(log).context.items.filter((item) => item.category === 'toolResults');
  expect(results.map(({ label, dead }) => [label, dead])).toEqual([
    ['Read api/package.json', null],
    ['Read web/package.json', null],
  ]);
});

test("Codex: --window changes neither the client's threshold nor its percentage", () => {
  const { context } = reportOn(new CodexLog().turn('Hi.', { size: 60_050 }), { preferences: { window: 1_000_000 } });
  expect(context).toMatchObject({
    window: 1_000_000,
    compactAt: 244_800,
    clientGauge: 'Codex shows 80% left, because it does not count the first 12k',
  });
});
