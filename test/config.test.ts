import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeLog, prose } from './support/claude-log.ts';
import { audit, skill } from './support/config.ts';
import { ctxtop } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';

const texts = (...names) => Object.fromEntries(names.map((name) => [name, `Text of ${name}.`]));
const manySkills = (count, length) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`.claude/skills/s${100 + index}/SKILL.md`, skill('w'.repeat(length))]),
  );

describe('instruction files', () => {
  test('load from the user down to the working folder; those below it wait', () => {
    const files = texts(
      '~/.claude/CLAUDE.md',
      '~/.claude/rules/u.md',
      'CLAUDE.md',
      '.claude/rules/r.md',
      'CLAUDE.local.md',
      'api/CLAUDE.md',
      'AGENTS.md',
    );
    const { names } = audit(files);
    expect(names('memory')).toEqual([
      '~/.claude/CLAUDE.md',
      '~/.claude/rules/u.md',
      'CLAUDE.md',
      '.claude/rules/r.md',
      'CLAUDE.local.md',
    ]);
    expect([names('memory', 'on-demand'), names('memory', 'never')]).toEqual([['api/CLAUDE.md'], ['AGENTS.md']]);
  });

  test('AGENTS.md loads where no CLAUDE.md has anything to say', () => {
    expect(
      audit({ ...texts('AGENTS.md', '~/.claude/CLAUDE.md'), 'CLAUDE.md': '<!-- later -->' }).names('memory'),
    ).toContain('AGENTS.md');
  });

  test.each([
    ['see @a.md, then', true],
    ['- **@a.md**', true],
    ['@./a.md#part', true],
    ['<!-- note --> @a.md', true],
    ['(@a.md)', false],
    ['`@a.md`', false],
    ['me@a.md', false],
    ['```\n\n@a.md\n```', false],
    ['    @a.md', false],
    ['<!--\n\n@a.md -->', false],
  ])('%j imports: %s', (text, imports) => {
    expect(
      audit({ 'CLAUDE.md': `Rules.\n\n${text}\n`, 'a.md': 'More.' })
        .names('memory')
        .includes('a.md'),
    ).toBe(imports);
  });

  test('imports stop at four hops, at a loop, and at the edge of the project', () => {
    const chain = Object.fromEntries([1, 2, 3, 4, 5].map((hop) => [`${hop}.md`, `@${hop + 1}.md @CLAUDE.md`]));
    const { names, finding } = audit({
      ...chain,
      'CLAUDE.md': '@1.md @~/out.md @gone.md @someone',
      '~/out.md': 'Out.',
    });
    expect(names('memory')).toEqual(['CLAUDE.md', '1.md', '2.md', '3.md', '4.md']);
    expect(['import-too-deep', 'import-not-approved', 'broken-import'].map(finding)).toEqual(
      ['@5.md', '@~/out.md', '(@gone.md: no such file)'].map((part) => expect.stringContaining(part)),
    );
  });

  test.each([
    ['paths: src/**', 'on-demand', undefined],
    ['paths: **/*.ts', 'on-demand', undefined],
    ['paths:\r\n\t- "a/**"', 'on-demand', undefined],
    ['paths: "**"', 'always', undefined],
    ['globs: src/**', 'always', 'rule-uses-globs'],
    ['paths:\n  - **/*.ts', 'always', 'broken-front-matter'],
  ])('a rule with %j loads %s', (matter, loading, id) => {
    const { entries, findings } = audit({ '.claude/rules/r.md': `\ufeff---\n${matter}\n---\nRule.` });
    expect([entries[0].loading, findings[0]?.id]).toEqual([loading, id]);
  });

  test('excludes add up across the settings files', () => {
    const files = {
      ...texts('CLAUDE.md', '.claude/rules/a.md', '.claude/rules/b.md'),
      '.claude/settings.json': { claudeMdExcludes: ['**/a.md'] },
      '~/.claude/settings.json': { claudeMdExcludes: ['**/b.md'] },
    };
    expect(audit(files).names('memory')).toEqual(['CLAUDE.md']);
  });

  test('MEMORY.md is cut at 200 lines', () => {
    const memory = (lines) =>
      audit({ '~/.claude/settings.json': { autoMemoryDirectory: '~/m' }, '~/m/MEMORY.md': '- a fact\n'.repeat(lines) });
    expect(memory(300).finding('memory-cut')).toContain('200 of 300 lines');
    expect(Math.abs(memory(300).entries[0].tokens - memory(200).entries[0].tokens)).toBeLessThan(12);
  });
});

describe('skills and agents', () => {
  test("a user's skill hides the project's; for agents it is the other way round", () => {
    const agent = skill('Helps.', 'name: helper\n');
    const { entries } = audit({
      '~/.claude/skills/a/SKILL.md': skill('Mine.'),
      '.claude/skills/a/SKILL.md': skill('Ours.'),
      '~/.claude/agents/h.md': agent,
      '.claude/agents/h.md': agent,
    });
    expect(
      entries.filter((entry) => entry.loading === 'always').map((entry) => `${entry.kind} ${entry.scope}`),
    ).toEqual(['skill user', 'agent project']);
  });

  test('what is listed, and under which name', () => {
    const { names, finding } = audit({
      '.claude/skills/sloppy/SKILL.md': skill('Use when: it rains [hard]', 'name: other\n'),
      '.claude/skills/manual/SKILL.md': skill('By hand.', 'disable-model-invocation: yes\n'),
      '.claude/skills/group/deep/SKILL.md': skill('Too deep.'),
      '.claude/commands/git/push.md': 'Push it.',
    });
    expect([names('skill'), names('skill', 'on-demand')]).toEqual([['sloppy', 'git:push'], ['manual']]);
    expect(['skill-misplaced', 'skill-name-invalid', 'skill-description-missing'].map(finding)).toEqual(
      ['group/deep', 'name: other', 'git:push'].map((part) => expect.stringContaining(part)),
    );
  });

  test('a last use that is no possible time is left out', () => {
    const lastUseWith = (lastUsedAt) =>
      audit({ ...manySkills(1, 20), '~/.claude.json': { skillUsage: { s100: { usageCount: 1, lastUsedAt } } } })
        .entries[0].lastUsedAt;
    expect([1e12, 1e20, -1].map(lastUseWith)).toEqual([1e12, undefined, undefined]);
  });

  test('past the budget, descriptions go to the most used skills and then in order, and one finding says so', () => {
    const skillUsage = { s124: { usageCount: 2, lastUsedAt: Date.now() } };
    const { entries, findings } = audit(
      { ...manySkills(25, 200), '~/.claude.json': { skillUsage } },
      { model: 'claude-sonnet-4-6' },
    );
    expect(entries.filter((entry) => entry.listing === 'described').map((entry) => entry.name)).toEqual([
      's100',
      's101',
      's102',
      's103',
      's104',
      's105',
      's124',
    ]);
    expect(findings.map(({ id, paths }) => [id, paths.length])).toEqual([['skill-listing-overflow', 18]]);
    expect(audit(manySkills(25, 200)).findings).toEqual([]);
  });

  test('only the installed version of an enabled plugin counts, and a loose copy of its skill or hook is found', () => {
    const install = (name) => [{ scope: 'user', installPath: `$HOME/cache/${name}/2` }];
    const hooks = (folder) => ({
      SessionStart: [{ hooks: [{ type: 'command', command: `node ${folder}/start.js` }] }],
    });
    const { names, findings } = audit({
      '~/.claude/plugins/installed_plugins.json': { plugins: { 'on@m': install('on'), 'off@m': install('off') } },
      '~/.claude/plugins/known_marketplaces.json': { m: {} },
      '~/.claude/settings.json': { enabledPlugins: { 'on@m': true, 'off@m': true }, hooks: hooks('~/hooks') },
      '.claude/settings.local.json': { enabledPlugins: { 'off@m': false } },
      '~/cache/on/2/hooks/hooks.json': { hooks: hooks('$CLAUDE_PLUGIN_ROOT') },
      ...Object.fromEntries(
        ['cache/on/1/skills/old', 'cache/on/2/skills/a', 'cache/off/2/skills/b', '.claude/skills/a'].map((folder) => [
          `~/${folder}/SKILL.md`,
          skill('Same.'),
        ]),
      ),
    });
    expect(names('skill')).toEqual(['a', 'on:a']);
    expect(findings.map((finding) => finding.id)).toEqual(['skill-duplicate', 'hook-duplicate']);
  });

  test('front matter is never run', () => {
    audit({ '.claude/skills/a/SKILL.md': '---js\n{ description: (globalThis.wasRun = true) }\n---\nBody.' });
    expect(globalThis.wasRun).toBeUndefined();
  });
});

describe('MCP servers', () => {
  const server = { command: 'serve', args: ['--token=hush'], env: { KEY: 'hush' }, headers: { Authorization: 'hush' } };
  const files = {
    '.mcp.json': { mcpServers: { lazy: server, eager: { ...server, alwaysLoad: true } } },
    '.claude/settings.json': { enableAllProjectMcpServers: true },
  };

  test('are deferred unless told otherwise', () => {
    expect(audit(files).names('mcp')).toEqual(['eager']);
    expect(audit(files, { variables: { ENABLE_TOOL_SEARCH: 'false' } }).finding('mcp-loaded-up-front')).toMatch(
      /^2 MCP servers/,
    );
  });

  test('keep their secrets, also when their file does not parse', () => {
    const place = audit({
      ...files,
      '~/.claude.json': '{"mcpServers": {"x": {"env": {"KEY": hush}}}}',
      '~/.codex/config.toml': '[mcp_servers.x]\nkey = hush',
    });
    for (const flags of [['--all'], ['--json'], ['--harness', 'codex']]) {
      const { stdout, stderr } = ctxtop(['config', ...flags], place);
      expect(stdout).toMatch(/line \d/);
      expect(stdout + stderr).not.toContain('hush');
    }
  });
});

test('each kind of bad file becomes a finding that names it, and the audit goes on', () => {
  const { findings, names } = audit(
    {
      'CLAUDE.md': '@zero.md @huge.md @fine.md',
      'fine.md': 'Fine.',
      'huge.md': Buffer.alloc(5 << 20, 'a '),
      '.claude/settings.json': '{ // no\n}',
    },
    {
      links: {
        'zero.md': '/dev/zero',
        '.claude/rules/loop.md': '.claude/rules/loop.md',
        '.claude/rules/again': '.claude/rules',
      },
    },
  );
  expect(names('memory')).toEqual(['CLAUDE.md', 'fine.md']);
  for (const name of ['zero.md', 'huge.md', 'settings.json', 'loop.md', 'again'])
    expect(findings.map((finding) => finding.message).join()).toContain(name);
});

test('--max-tokens is a budget', () => {
  const place = audit({ 'CLAUDE.md': prose(900) });
  expect(ctxtop(['config', '--max-tokens', '2k'], place).status).toBe(0);
  expect(ctxtop(['config', '--max-tokens', '500'], place)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('over the budget of 500'),
  });
});

test("the model is the settings', else the last session's, else the default", () => {
  const place = audit({});
  const model = () => ctxtop(['config', '--json'], place).json.model;
  expect(model()).toBe('claude-opus-5-6');
  new ClaudeLog({ cwd: place.cwd, model: 'claude-haiku-4-5' }).turn().saveIn(place.home);
  expect(model()).toBe('claude-haiku-4-5');
  put(join(place.home, '.claude/settings.json'), { model: 'sonnet' });
  expect(model()).toBe('claude-sonnet-5-6');
});

describe('with a session', () => {
  test('what was sent wins over the prediction, and use is counted', () => {
    const place = audit(manySkills(3, 100));
    const log = new ClaudeLog({ cwd: place.cwd }).attach({
      type: 'skill_listing',
      isInitial: true,
      content: '- s100: Described.\n- s101',
    });
    const path = log.say().tool('Skill', { skill: 's100' }, 30).answer().saveIn(place.home);
    const { entries } = ctxtop(['config', path, '--json'], place).json;
    expect(entries.map(({ listing, uses, note }) => [listing, uses, note])).toEqual([
      ['described', 1, undefined],
      ['name-only', 0, undefined],
      ['described', 0, 'not in this session'],
    ]);
  });

  test('on an early client, memory files that have not changed are split out of the start-up payload', () => {
    const place = audit({ 'CLAUDE.md': prose(900) });
    const memoryIn = (time) => {
      const path = new ClaudeLog({ cwd: place.cwd, time }).turn('Hi.', { size: 20_000 }).saveIn(place.home);
      const { context } = ctxtop([path, '--json'], place).json;
      expect(context.tokens).toBe(20_000);
      return context.items.filter((item) => item.category === 'memory').map((item) => item.label);
    };
    expect([memoryIn(Date.now() + 5000), memoryIn(Date.now() - 60_000)]).toEqual([['CLAUDE.md'], []]);
  });
});

test('config gives no figure for a session whose folder is elsewhere', () => {
  const home = scratchFolder();
  const { status, stderr } = ctxtop(['config', new ClaudeLog({ cwd: '/no/such/shop' }).turn().saveIn(home)], { home });
  expect([status, stderr]).toEqual([1, expect.stringContaining('/no/such/shop, is not on this machine')]);
});

test('a README among the rules and the same rule twice are findings, and folders have subtotals', () => {
  const home = scratchFolder();
  const cwd = join(home, 'shop');
  const rule = '# Style\nUse tabs, and keep each line short.\n';
  put(join(home, '.claude/rules/style.md'), rule);
  put(join(cwd, '.claude/rules/common/style.md'), rule.replaceAll('\n', '\r\n'));
  put(join(cwd, '.claude/rules/common/README.md'), 'How to install these rules.');
  const { findings, folders, alwaysLoadedTokens } = ctxtop(['config', '--json'], { home, cwd }).json;
  expect(findings.map(({ id, path }) => [id, path.slice(cwd.length)]).sort()).toEqual([
    ['memory-duplicate', '/.claude/rules/common/style.md'],
    ['readme-as-rule', '/.claude/rules/common/README.md'],
  ]);
  expect([folders.map(({ entries }) => entries), folders[0].tokens + folders[1].tokens]).toEqual([
    [2, 1],
    alwaysLoadedTokens,
  ]);
});
