import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog, prose } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { audit, skill } from './support/config.ts';
import { GeminiLog, toolResponse } from './support/gemini-log.ts';
import { ctxtop, reportOn, tokensOf } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';

const working = (options) =>
  new GeminiLog(options).say('The task.').read('a.ts', 6000, 'one').read('b.ts', 3000, 'two').answer();

test('usage and tool results count once, and thoughts are billed but not kept', () => {
  const report = reportOn(working());
  expect(report.requests.map((request) => request.outputTokens)).toEqual([520, 520, 520]);
  expect(['one', 'two', 'thinking', 'unattributed'].map((id) => tokensOf(report, id))).toEqual([6000, 3000, 0, 0]);
  expect(report.context).toMatchObject({ window: 1_048_576, compactAt: 524_288, pendingTokens: 20 });
});

test('the older format reads as the newer does', () => {
  const log = working();
  const [older, newer] = [reportOn(log, { path: scratchFile(log.toDocument(), 'json') }), reportOn(log)];
  expect([older.context, older.requests]).toEqual([newer.context, newer.requests]);
});

test('masking shrinks a result, and is no miss', () => {
  const log = working();
  log.add({
    $patch: {
      updates: [{ id: log.records[6].id, content: [toolResponse('one', `<tool_output_masked>${prose(50)}`)] }],
    },
  });
  const report = reportOn(log.say().answer({ size: log.size - 5940, read: 0 }));
  expect(tokensOf(report, 'one')).toBeLessThan(120);
  expect([tokensOf(report, 'two'), report.requests.at(-1).miss]).toEqual([3000, null]);
});

test('a compression keeps the opening, the summary and the messages written again, and all usage', () => {
  const log = working();
  const removeIds = log.records.slice(2).map((record) => record.id);
  const report = reportOn(
    log
      .say(`<state_snapshot>${prose(500)}</state_snapshot>`)
      .say('Kept.')
      .add({ $patch: { removeIds } })
      .answer({ size: 11_600 }),
  );
  expect(report.context.categories.map((category) => category.id)).toEqual([
    'startup',
    'memory',
    'reminders',
    'summary',
    'prompts',
  ]);
  expect([report.requests.length, report.compactions.length]).toEqual([4, 1]);
});

test('a rewind removes a message and all after it', () => {
  const log = working();
  const { size } = log;
  const report = reportOn(
    log
      .say('Wrong turn.', 'wrong')
      .read('c.ts', 8000, 'gone')
      .answer()
      .add({ $rewindTo: 'wrong' })
      .say()
      .answer({ size: size + 3 }),
  );
  expect(['gone', 'two'].map((id) => tokensOf(report, id))).toEqual([0, 3000]);
});

test('misses are reported and raise no alarm; a model with no listed price has none', () => {
  const log = working({ model: 'gemini-9-flash' });
  for (let turn = 0; turn < 4; turn++) log.say().answer({ read: 0 });
  const report = reportOn(log);
  expect([report.requests.filter((request) => request.miss).length, report.advice, report.session.costUsd]).toEqual([
    4,
    [],
    null,
  ]);
});

test("bare ctxtop picks the folder's most recently active session across harnesses", () => {
  const home = scratchFolder();
  const paths = [new ClaudeLog({ cwd: home }).turn(), new CodexLog({ cwd: home }).turn(), working({ cwd: home })].map(
    (log) => log.saveIn(home),
  );
  const picked = paths.map((path, index) => {
    utimesSync(path, new Date(), new Date(Date.now() + 1000 * (index + 1)));
    return ctxtop(['--json'], { home }).json.session.harness;
  });
  expect(picked).toEqual(['claude-code', 'codex', 'gemini-cli']);
  expect(ctxtop(['--json', '--harness', 'codex'], { home }).json.session.harness).toBe('codex');
});

test('config has GEMINI.md with its imports, skills and servers', () => {
  const files = {
    '~/.gemini/GEMINI.md': 'Mine.',
    'GEMINI.md': 'See @./docs/a.md `@./no.md`',
    'docs/a.md': 'More.',
    'AGENTS.md': 'No.',
    '.gemini/skills/a/SKILL.md': skill('Does it.', 'name: a\n'),
    '.gemini/settings.json': '{ // ours\n"mcpServers": { "db": {} } }',
  };
  const { names } = audit(files, { harness: 'gemini-cli', model: 'gemini-3.8-flash' });
  expect(['memory', 'skill', 'mcp'].map((kind) => names(kind))).toEqual([
    ['~/.gemini/GEMINI.md', 'GEMINI.md', 'docs/a.md'],
    ['a'],
    ['db'],
  ]);
});

test('Gemini CLI: a question about the snapshot tag is no compression, and a compression keeps three tenths', () => {
  const report = reportOn(new GeminiLog().say().answer().say('What is <state_snapshot>?').answer({ size: 411_000 }));
  expect(report.compactions).toEqual([]);
  expect(report.options.compact.tokens).toBeCloseTo(11_000 + 12_000 + 120_000, -2);
});

test('imports past the limit are a finding, not a silent gap', () => {
  const home = scratchFolder();
  put(join(home, 'shop/a.md'), 'Text.');
  put(join(home, 'shop/GEMINI.md'), '@./a.md\n'.repeat(2100));
  const { findings } = ctxtop(['config', '--harness', 'gemini', '--json'], { home, cwd: join(home, 'shop') }).json;
  expect(findings.filter(({ message }) => message.includes('first 2000 imports'))).toHaveLength(1);
});
