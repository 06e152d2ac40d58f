import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CodexLog } from './support/codex-log.ts';
import { audit, skill } from './support/config.ts';
import { GeminiLog } from './support/gemini-log.ts';
import { workplace } from './support/live.ts';
import { put } from './support/scratch.ts';

const named = (name) => skill('Does a thing.', `name: ${name}\n`);

describe('Claude Code', () => {
  const inWorktree = (folder, files = {}) =>
    audit(
      {
        'CLAUDE.md': 'Main.',
        'CLAUDE.local.md': 'Mine.',
        '.claude/rules/a.md': 'A rule.',
        '.claude/skills/ship/SKILL.md': named('ship'),
        '.claude/settings.local.json': { hooks: { SessionStart: [{ hooks: [{ command: 'date' }] }] } },
        '~/.claude.json': { projects: { '$HOME/shop': { mcpServers: { db: { command: 'db' } } } } },
        [`${folder}/.git`]: 'gitdir: $HOME/shop/.git/worktrees/feat',
        [`${folder}/CLAUDE.md`]: 'Feature.',
        ...files,
      },
      { from: folder },
    );

  test.each([
    ['.claude/worktrees/feat', ['~/shop/CLAUDE.local.md', 'CLAUDE.md']],
    ['../side', ['CLAUDE.md']],
  ])(
    "the worktree %s has its own instructions, and the main checkout's servers, skills and local settings",
    (folder, memory) => {
      const { names } = inWorktree(folder);
      expect([names('memory'), names('mcp', 'on-demand'), names('skill'), names('hook')]).toEqual([
        memory,
        ['db'],
        ['ship'],
        ['SessionStart'],
      ]);
      expect(inWorktree(folder, { [`${folder}/.claude/skills/own/SKILL.md`]: named('own') }).names('skill')).toEqual([
        'own',
      ]);
    },
  );

  test.each([
    [{}, ['kit:lint', 'anthropic-skills:pdf']],
    [{ syncClaudeAiSkills: false }, ['kit:lint']],
    [{ syncClaudeAiPlugins: false }, ['anthropic-skills:pdf']],
    [{ env: { CLAUDE_CODE_USE_BEDROCK: '1' } }, []],
  ])('what is synced from claude.ai, under %j', (settings, skills) => {
    const { names, findings } = audit({
      '~/.claude/settings.json': settings,
      '~/.claude/skills/synced/account/pdf/SKILL.md': named('pdf'),
      '~/.claude/plugins/synced/account/kit/skills/lint/SKILL.md': named('lint'),
    });
    expect([names('skill'), findings]).toEqual([skills, []]);
  });

  test('ANTHROPIC_DEFAULT_MODEL ranks below the setting', () => {
    const options = { model: null, variables: { ANTHROPIC_DEFAULT_MODEL: 'haiku' } };
    const modelWith = (settings) => audit({ '~/.claude/settings.json': settings }, options).model;
    expect([modelWith({}), modelWith({ model: 'sonnet' })]).toEqual(['claude-haiku-5-5', 'claude-sonnet-5-6']);
  });
});

test.each([
  ['claude-code', 'CLAUDE.md'],
  ['codex', 'AGENTS.md'],
  ['gemini-cli', 'GEMINI.md'],
])('%s: %s in UTF-16 gets a finding that says so', (harness, name) => {
  const findingFor = (bytes) => audit({ [name]: bytes }, { harness }).finding('not-utf8');
  const little = (text) => Buffer.from(text, 'utf16le');
  for (const bytes of [
    little('\ufeff# Rules\n'),
    little('\ufeff# Rules\n').swap16(),
    little('# Rules\n'),
    little('\ufeff規則です。\n'),
  ])
    expect(findingFor(bytes)).toContain(`${name} is saved as UTF-16`);
  expect(findingFor(Buffer.from('\ufeff# Règles\n'))).toBeUndefined();
});

test('Codex: plugins, trusted hooks and developer instructions', () => {
  const hooks = { hooks: { SessionStart: [{ hooks: [{ command: 'date' }, { command: 'id' }] }] } };
  const plugin = (name, version) => ({
    [`~/.codex/plugins/cache/shop/${name}/${version}/skills/v/SKILL.md`]: named(`v${version.replaceAll('.', '-')}`),
    [`~/.codex/plugins/cache/shop/${name}/${version}/.mcp.json`]: { mcpServers: { [name]: { command: 'x' } } },
    [`~/.codex/plugins/cache/shop/${name}/${version}/hooks/hooks.json`]: hooks,
  });
  const config = `developer_instructions = "Be terse."
    [plugins."kit@shop"]
    enabled = true
    [plugins."off@shop"]
    enabled = false
    [hooks.state."$HOME/.codex/hooks.json:session_start:0:1"]
    trusted_hash = "sha256:1"
    [hooks.state."kit@shop:hooks/hooks.json:session_start:0:0"]
    trusted_hash = "sha256:2"`;
  const { names, entries } = audit(
    {
      '~/.codex/config.toml': config,
      '~/.codex/hooks.json': hooks,
      ...plugin('kit', '1.9.0'),
      ...plugin('kit', '1.10.0'),
      ...plugin('off', '1.0.0'),
    },
    { harness: 'codex', model: 'gpt-5.5' },
  );
  expect([names('memory'), names('skill'), names('mcp', 'on-demand')]).toEqual([
    ['developer_instructions'],
    ['kit:v1-10-0'],
    ['kit'],
  ]);
  expect(entries.filter(({ kind }) => kind === 'hook').map(({ scope, loading }) => `${scope} ${loading}`)).toEqual([
    'user never',
    'user always',
    'plugin always',
    'plugin never',
  ]);
});

test('Gemini CLI: added names, extensions, private memory and the default model', () => {
  const extension = (name, manifest) => ({
    [`~/.gemini/extensions/${name}/gemini-extension.json`]: { name, ...manifest },
    [`~/.gemini/extensions/${name}/GEMINI.md`]: 'Usual.',
    [`~/.gemini/extensions/${name}/own.md`]: 'Named.',
    [`~/.gemini/extensions/${name}/skills/${name}/SKILL.md`]: named(name),
  });
  const { names, model } = audit(
    {
      '~/.gemini/settings.json': { context: { fileName: 'AGENTS.md' } },
      '~/.gemini/GEMINI.md': 'Global.',
      '~/.gemini/projects.json': { projects: { '$HOME/shop': 'shop' } },
      '~/.gemini/tmp/shop/memory/MEMORY.md': 'Private.',
      '~/.gemini/extensions/extension-enablement.json': {
        off: { overrides: ['!$HOME/*'] },
        plain: { overrides: ['!$HOME/*', '$HOME/shop/'] },
      },
      'AGENTS.md': 'Added.',
      'GEMINI.md': 'Still read.',
      ...extension('named', { contextFileName: 'own.md', mcpServers: { db: {} } }),
      ...extension('off'),
      ...extension('plain'),
    },
    { harness: 'gemini-cli', model: null },
  );
  expect(names('memory')).toEqual([
    '~/.gemini/GEMINI.md',
    '~/.gemini/tmp/shop/memory/MEMORY.md',
    '~/.gemini/extensions/named/own.md',
    '~/.gemini/extensions/plain/GEMINI.md',
    'AGENTS.md',
    'GEMINI.md',
  ]);
  expect([names('skill'), names('mcp'), model]).toEqual([
    ['named', 'plain'],
    ['db'],
    'gemini-3.1-pro-preview-customtools',
  ]);
});

test.each([
  [
    'AGENTS.md',
    (cwd) => new CodexLog({ cwd, time: Date.now() - 60_000 }).turn(),
    (log) => log.inject('user', '# AGENTS.md instructions\nNew.').turn('Go.', { size: 23_000 }),
  ],
  [
    'GEMINI.md',
    (cwd) => new GeminiLog({ cwd, time: Date.now() - 60_000 }).say().answer(),
    (log) => {
      log.records.push({ $set: { sessionId: log.records[0].sessionId } });
      return log.say().answer({ size: 23_000 });
    },
  ],
])('an edit to %s stops waiting once a resume has sent it', async (name, begin, resume) => {
  const { home, cwd, open } = workplace();
  const log = begin(cwd);
  const path = log.saveIn(home);
  put(join(cwd, name), 'New.');
  const terminal = open([path]);
  await terminal.shows('Window');
  terminal.type('5');
  await terminal.shows('waits for');
  const { length } = String(log);
  appendFileSync(path, String(resume(Object.assign(log, { time: Date.now() + 1000 }))).slice(length));
  await expect.poll(() => terminal.text, { timeout: 8000 }).not.toContain('waits for');
  expect(terminal.text).toContain(name);
});
