import { join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { ClaudeLog, prose } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { CopilotLog } from './support/copilot-log.ts';
import { GeminiLog } from './support/gemini-log.ts';
import { OpenCodeLog } from './support/opencode-log.ts';
import { PiLog } from './support/pi-log.ts';
import { ctxtop } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';

const FORMATS = [['--json'], ['--format', 'text'], ['--format', 'markdown'], ['--format', 'html']];

function privateClaudeLog() {
  const snapshot = (log, text) =>
    log.attach({ type: 'prompt_snapshot', systemPrompt: [`# ${text}\n${prose(900)}`], tools: [{ name: 'Bash' }] });
  const log = snapshot(new ClaudeLog({ cwd: '/srv/SENTINEL', time: Date.now() - 600_000 }), 'SENTINEL one');
  log.attach({ type: 'instructions', files: [{ path: '/srv/SENTINEL/CLAUDE.md', content: prose(3000) }] });
  log.note({ type: 'ai-title', aiTitle: 'SENTINEL title' }).fill(210_000, 'Ask SENTINEL.').say('SENTINEL again');
  log
    .tool('Edit', { file_path: '/srv/SENTINEL/SENTINEL.ts' }, 9000)
    .tool('Bash', { command: './SENTINEL.sh a' }, 19_000)
    .tool('WebFetch', { url: 'https://SENTINEL.example' }, 18_000);
  snapshot(log, 'SENTINEL two').answer({
    read: 0,
    content: [{ type: 'text', text: `SENTINEL ${prose(9000)}` }],
    output: 9000,
  });
  return log.turn('SENTINEL last', { read: 215_000 });
}

test.each([
  ['Claude Code', privateClaudeLog],
  [
    'Codex',
    () =>
      new CodexLog({ cwd: '/srv/SENTINEL', time: Date.now() - 600_000 })
        .say('SENTINEL')
        .run('cat SENTINEL.md', 9000)
        .run('SENTINEL x', 9000)
        .answer(),
  ],
  [
    'Gemini CLI',
    () => new GeminiLog({ time: Date.now() - 600_000 }).say('SENTINEL').read('SENTINEL.ts', 9000).answer(),
  ],
  ...[OpenCodeLog, CopilotLog, PiLog].map((Log) => [
    Log.name,
    () =>
      new Log({ cwd: '/srv/SENTINEL', time: Date.now() - 600_000 }).say('SENTINEL').read('SENTINEL.ts', 9000).answer(),
  ]),
])(
  'with --redact, no format has a prompt, title, path or command of %s',
  (_name, makeLog) => {
    const home = join(scratchFolder(), 'SENTINEL');
    const path = makeLog().saveIn(home);
    const helper = path.replace('.jsonl', '/subagents/agent-a.jsonl');
    put(helper, new ClaudeLog({ id: 'helper', everyRow: { isSidechain: true, agentId: 'a' } }).turn('SENTINEL task'));
    put(helper.replace('.jsonl', '.meta.json'), { description: 'SENTINEL' });
    for (const command of [['report', path], ['insights']]) {
      for (const format of FORMATS) {
        const [plain, redacted] = [[], ['--redact']].map((flag) => ctxtop([...command, ...format, ...flag], { home }));
        expect([plain.stdout.includes('SENTINEL'), redacted.status, redacted.stdout.match(/.{0,40}SENTINEL/i)]).toEqual(
          [true, 0, null],
        );
      }
    }
  },
  60_000,
);

test('redaction changes no figure', () => {
  const home = scratchFolder();
  const args = ['report', privateClaudeLog().saveIn(home), '--json', '--now', new Date().toISOString()];
  const figuresOf = ({ stdout }) =>
    JSON.stringify(JSON.parse(stdout, (_key, value) => (typeof value === 'string' ? null : value)));
  expect(figuresOf(ctxtop([...args, '--redact'], { home }))).toBe(figuresOf(ctxtop(args, { home })));
});

test('text from a transcript stays text in Markdown and in HTML', () => {
  const home = scratchFolder();
  const hostile = '``` <script>x</script> [a](//b) <img src=c> `';
  const path = new ClaudeLog().turn(hostile).say(hostile).read('<img src=d>```', 9000).answer().saveIn(home);
  const [markdown, html] = ['markdown', 'html'].map(
    (format) => ctxtop(['report', path, '--format', format], { home }).stdout,
  );
  const tagsOf = (page) => [...new Set(page.match(/<\w+/g))].sort().join('');
  expect(tagsOf(marked.parse(markdown))).toBe('<code<h1<h2<p<pre');
  expect([tagsOf(html), html.includes('&lt;script&gt;'), /url\(|href|src="/.test(html)]).toEqual([
    '<div<footer<h1<h2<html<i<main<meta<p<pre<section<small<span<style<title',
    true,
    false,
  ]);
});

test('a report opens with what happened and what would have helped', () => {
  const log = new ClaudeLog().fill(220_000).wait(7200).turn('Back.', { read: 0 });
  for (let turn = 0; turn < 30; turn++) log.turn();
  const home = scratchFolder();
  const [, summary] = ctxtop(['report', log.saveIn(home), '--format', 'markdown'], { home }).stdout.split('\n\n');
  expect(summary.replaceAll('\\', '')).toMatchInlineSnapshot(
    `"This session made 52 requests in 2h 1m and cost $8.90. Its context reached 220k tokens, and 65% of the requests were in the dumb zone; the largest part at the end is tool results (90%). 1 cache miss cost $2.09 extra, because the cache expired during a break. Compacting at 220k, after request 21, would have saved about $4.18."`,
  );
});
