import fc from 'fast-check';
import { expect, test } from 'vitest';
import { demoBursts } from '../src/demo/story.ts';
import { HARNESSES } from '../src/harnesses/registry.ts';
import { isFailure } from '../src/platform/failure.ts';
import { lineText } from '../src/render/primitives/line.ts';
import { ClaudeLog, T0 } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { audit, skill } from './support/config.ts';
import { GeminiLog, toolResponse } from './support/gemini-log.ts';
import { reportOn } from './support/run.ts';
import { scratchFile } from './support/scratch.ts';
import { screenOf } from './support/screen.ts';
import { TOURS } from './support/tours.ts';

const ODD_VALUES = [
  null,
  undefined,
  -1,
  0,
  0.5,
  7,
  9e9,
  1e308,
  '',
  'x\u001b]0;a\u0007\u009b\n',
  'constructor',
  '__proto__',
  true,
  [],
  [null],
  {},
  { toString: 1 },
];
const anyMutations = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom('set', 'set', 'set', 'copy', 'remove')), {
  minLength: 1,
  maxLength: 12,
});

const placesIn = (value) =>
  value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

/** Puts odd values, or values from elsewhere in it, into a copy of a valid input. */
function mutate(valid, mutations) {
  const copy = JSON.parse(JSON.stringify(valid));
  for (const [where, what, how] of mutations) {
    const places = placesIn(copy);
    const [[holder, key], [other, otherKey]] = [where, what].map(
      (pick) => places[pick % places.length] ?? [{}, 'none'],
    );
    if (how === 'remove') delete holder[key];
    else holder[key] = structuredClone(how === 'set' ? ODD_VALUES[what % ODD_VALUES.length] : other[otherKey]);
  }
  return copy;
}

const CONTROL = /[\p{Cc}]/u;

function expectSound(value, path = '') {
  if (typeof value === 'number') expect(value >= 0 && value < Infinity, `${path} is ${value}`).toBe(true);
  else if (typeof value === 'string') expect(CONTROL.test(value), `${path} has a control code`).toBe(false);
  else if (value && typeof value === 'object')
    for (const [key, inner] of Object.entries(value)) if (key !== 'key') expectSound(inner, `${path}.${key}`);
}

const shortened = (records) =>
  JSON.parse(JSON.stringify(records, (_key, value) => (typeof value === 'string' ? value.slice(0, 120) : value)));
const claude = new ClaudeLog()
  .say()
  .read('a.ts', 300)
  .answer()
  .command('model', 'Set model to Sonnet 5')
  .note({ type: 'api-request', id: 'r', keep: 0, tail: ['a'], params: { betas: ['b'] } });
const gemini = new GeminiLog()
  .say()
  .read('a.ts', 300, 'one')
  .answer()
  .add({ $patch: { updates: [{ id: 'opening', content: [toolResponse('one', '')] }] } });

test.each([
  [
    'Claude Code',
    [
      ...demoBursts(T0)
        .flatMap((burst) => burst.records)
        .slice(0, 10),
      ...claude.compact({ preservedMessages: { uuids: [claude.parent] } }).turn().records,
    ],
  ],
  [
    'Codex',
    new CodexLog()
      .inject('developer', '<skills_instructions>\n- a: (file: a/SKILL.md)')
      .say()
      .run('cat a.ts', 300, { reasoning: 50 })
      .answer()
      .add('event_msg', { type: 'thread_rolled_back', num_turns: 1 })
      .compact()
      .turn().records,
  ],
  [
    'Gemini CLI',
    gemini.say('Undo.', 'undo').add({ $rewindTo: 'undo' }).say('<state_snapshot></state_snapshot>').answer().records,
  ],
  ['Copilot CLI', TOURS.copilot().records],
  ['pi', TOURS.pi().records],
  ['OpenCode', [JSON.parse(TOURS.opencode())]],
])('a mutated %s transcript gives sound figures or a plain refusal', (_name, records) => {
  fc.assert(
    fc.property(anyMutations, (mutations) => {
      const path = scratchFile(
        mutate(shortened(records), mutations)
          .map((record) => `${JSON.stringify(record)}\n`)
          .join(''),
      );
      let report = null;
      try {
        report = reportOn({ time: T0 }, { path });
      } catch (error) {
        if (isFailure(error) && /is not a|is empty/.test(error.message)) return;
        throw error;
      }
      expectSound(report);
      expect(report.context.items.reduce((sum, item) => sum + item.tokens, 0)).toBe(report.context.tokens);
      const screen = screenOf({ time: T0 }, { path });
      for (const key of ['1', '2', 'j', 'enter', '3', 'left', '4'])
        expect(screen.press(key).lines().map(lineText).join(' ')).not.toMatch(/\p{Cc}|NaN|Infinity/u);
    }),
    { numRuns: Math.max(120, fc.readConfigureGlobal().numRuns) },
  );
});

const PIECES = [
  '---\n',
  '\n',
  '\r\n',
  '@',
  '@a.md ',
  '```',
  '<!--',
  '-->',
  ': ',
  '"',
  '[',
  '*a ',
  '&a ',
  '\u001b[2J',
  '\u0000',
  '\t',
  'name: ',
  'paths: ',
  '> '.repeat(300),
  '= ',
];
const anyEdits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom(...PIECES)), { maxLength: 10 });

const hooks = { SessionStart: [{ matcher: 'startup', hooks: [{ command: 'hello' }] }] };
const TEXT_FILES = {
  ...Object.fromEntries(
    ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', 'a.md'].map((name) => [name, '# Rules\n\nSee @a.md\n']),
  ),
  ...Object.fromEntries(
    [
      '.claude/skills/a/SKILL.md',
      '.agents/skills/a/SKILL.md',
      '.claude/agents/a.md',
      '.opencode/agents/a.md',
      '.github/agents/a.agent.md',
      '.github/instructions/a.instructions.md',
      '.claude/rules/a.md',
      '.claude/output-styles/a.md',
      '~/p/skills/a/SKILL.md',
    ].map((name) => [name, skill('Does it.', 'name: a\npaths: src/**\n')]),
  ),
  '~/.codex/config.toml': 'model = "gpt-5.5"\nproject_doc_max_bytes = 20\n[mcp_servers.a]\ncommand = "x"\n',
};
const JSON_FILES = {
  '.claude/settings.json': {
    model: 'opus',
    hooks,
    claudeMdExcludes: ['**/b.md'],
    enabledPlugins: { 'p@m': true },
    skillOverrides: { a: 'on' },
    skillListingBudgetFraction: 0.01,
    skillListingMaxDescChars: 99,
    autoMemoryDirectory: '~/m',
    env: { ENABLE_TOOL_SEARCH: 'false' },
    permissions: { deny: ['Bash'] },
  },
  '~/.claude.json': { mcpServers: { a: { alwaysLoad: true } }, skillUsage: { a: { usageCount: 1, lastUsedAt: 1 } } },
  '~/.claude/plugins/installed_plugins.json': { plugins: { 'p@m': [{ installPath: '$HOME/p' }] } },
  '~/.claude/plugins/known_marketplaces.json': { m: { installLocation: '$HOME/p', source: { source: 'directory' } } },
  '~/p/.claude-plugin/plugin.json': { name: 'p', skills: ['./skills'], hooks, mcpServers: { b: {} } },
  'opencode.json': { model: 'a/b', instructions: ['*.md'], skills: { paths: ['~/p'] }, mcp: { a: { enabled: true } } },
  '.mcp.json': { mcpServers: { a: {} } },
  '~/.pi/agent/settings.json': { defaultProvider: 'a', defaultModel: 'b', skills: ['~/p'] },
  '~/.pi/agent/mcp.json': { mcpServers: { a: { exposure: 'direct' } } },
  '.gemini/settings.json': {
    context: { fileName: ['GEMINI.md'] },
    model: { name: 'gemini-2.5-pro' },
    mcpServers: { a: {} },
  },
};

test.each(HARNESSES.map(({ id }) => id))('a mutated %s config is audited to the end', (harness) => {
  fc.assert(
    fc.property(anyEdits, anyMutations, (edits, mutations) => {
      const texts = Object.entries(TEXT_FILES);
      for (const [file, where, piece] of edits) {
        const entry = texts[file % texts.length];
        const at = where % entry[1].length;
        entry[1] = entry[1].slice(0, at) + piece + entry[1].slice(at);
      }
      const json = Object.entries(mutate(JSON_FILES, mutations)).map(([name, value]) => [
        name,
        JSON.stringify(value) ?? '',
      ]);
      const { entries, findings, budgets, model } = audit(Object.fromEntries([...texts, ...json]), {
        harness,
        model: '',
      });
      expectSound({ entries, findings, budgets, model });
    }),
  );
});
