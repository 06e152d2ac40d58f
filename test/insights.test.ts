import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readInsights } from '../src/catalogue/insights/read-insights.ts';
import { readHistory } from '../src/commands/history/run.ts';
import { commandLabel, commandName } from '../src/harnesses/shared/command-label.ts';
import { ClaudeLog, prose, T0 } from './support/claude-log.ts';
import { workplace } from './support/live.ts';
import { ctxtop, invocationFor } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';
import { EACH_HARNESS } from './support/sessions.ts';

const DAY = 86_400_000;
const sum = (values) => [...values].reduce((total, value) => total + value, 0);
const insightsIn = (home, ...args) => ctxtop(['insights', '--json', ...args], { home }).json;
const actionIn = (home, id, ...args) => insightsIn(home, ...args).actions.find((action) => action.id === id);

/** One session on each of the last days. */
function habit(home, days, work, options) {
  for (let day = 1; day <= days; day++) {
    const log = new ClaudeLog({ id: `day-${day}`, time: Date.now() - day * DAY, ...options });
    work(log, day);
    log.saveIn(home);
  }
  return home;
}

describe.each(EACH_HARNESS)('%s', (_id, anyLog) => {
  test("each dollar of history's total is attributed once, from any moment on", () =>
    fc.assert(
      fc.asyncProperty(anyLog, fc.nat(120), async (log, seconds) => {
        const home = scratchFolder();
        utimesSync(log.saveIn(home).replace(/#.*/, ''), log.time / 1000 + 1, log.time / 1000 + 1);
        const [invocation, since] = [invocationFor({ home }), T0 + seconds * 1000];
        const [{ totals }] = await readHistory(invocation, { since });
        const { spend } = await readInsights(invocation, { since, isHereOnly: false });
        expect([spend.requests, spend.unpricedRequests]).toEqual([totals.requests, totals.unpricedRequests]);
        for (const usd of [spend.usd, sum(spend.byId.values()), sum(spend.byModel.values())])
          expect(usd).toBeCloseTo(totals.costUsd, 8);
        expect(Math.min(0, ...spend.byId.values())).toBeGreaterThan(-1e-8);
      }),
    ));
});

test('a result is charged its write once and a read for each later request, until a compaction', () => {
  const home = habit(scratchFolder(), 1, (log) =>
    log.say().read('big.ts', 10_000).answer().turn().turn().compact().turn().turn(),
  );
  const { spend, heaviest } = insightsIn(home);
  const usd = (10_000 * (10 + 2 * 0.5)) / 1e6;
  expect(spend.find(({ id }) => id === 'toolResults').usd).toBeCloseTo(usd, 4);
  expect(heaviest.find(({ kind }) => kind === 'file')).toMatchObject({
    label: 'shop/big.ts',
    sessions: 1,
    tokens: 10_070,
  });
});

test('the period before is compared only if it cannot have been deleted', () => {
  const home = habit(scratchFolder(), 10, (log) => log.turn());
  expect(insightsIn(home, '--since', '80h')).toMatchObject({ requests: 3, before: { requests: 3 }, notes: [] });
  expect(insightsIn(home)).toMatchObject({
    before: null,
    notes: [expect.stringContaining('deletes transcripts after 30 days')],
  });
});

test.each([
  ['cd app && git diff --stat HEAD~2 | head -5', 'git diff'],
  ['git -C sub --no-pager log -3', 'git log'],
  ['CI=1 timeout 60 npm run build 2>&1 | tail', 'npm run build'],
  ['echo start; /usr/bin/rg secret src', 'rg'],
  ['python3 -m pytest tests/a.py', 'pytest'],
  ['gh pr view 12', 'gh pr view'],
  ['git status && git diff', 'git status + git diff'],
  ['ls; cat a.md; make', ''],
])('%j is counted as %j', (command, name) => expect(commandName(commandLabel(command))).toBe(name));

test('the item index has paths and programs, and no prompt, argument or output', () => {
  const home = habit(scratchFolder(), 1, (log) => {
    log
      .say('SENTINEL prompt')
      .tool('Bash', { command: 'git commit -m SENTINEL' }, 50, { text: 'SENTINEL' })
      .tool('Grep', { pattern: 'SENTINEL' }, 50)
      .read('kept.ts', 50)
      .answer();
  });
  insightsIn(home);
  const folder = join(home, '.cache/ctxtop/items-2');
  const stored = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join()
    // Text may be stored with two bytes to a character.
    .replaceAll('\0', '');
  expect([/git commit[\s\S]*kept\.ts/.test(stored), /SENTINEL|oak|All set/.test(stored)]).toEqual([true, false]);
});

describe('what to change', () => {
  const longDay = (log) => {
    log.fill(260_000);
    for (let turn = 0; turn < 60; turn++) log.turn();
  };

  test('auto-compact is worth what the same work costs less with a compaction, and goes once it is set', () => {
    const home = habit(scratchFolder(), 3, longDay);
    const action = actionIn(home, 'auto-compact');
    // 67 requests of about 160k fewer at $0.50, less a summary of $0.25 and a new cache of $0.12.
    expect(action.savedUsd / 3).toBeCloseTo((67 * 159_000 * 0.5) / 1e6 - 0.27, 0);
    expect(action.change).toEqual({
      file: join(home, '.claude/settings.json'),
      settings: { autoCompactWindow: 233_000 },
    });
    ctxtop(['setup', 'auto-compact', '--yes'], { home });
    expect(actionIn(home, 'auto-compact')).toBeUndefined();
  });

  test('nothing is advised on two sessions, nor where the sessions end just past the dumb zone', () => {
    expect(insightsIn(habit(scratchFolder(), 2, longDay)).actions).toEqual([]);
    expect(
      actionIn(
        habit(scratchFolder(), 6, (log) => log.fill(205_000)),
        'auto-compact',
      ),
    ).toBeUndefined();
  });

  test('the other cache tier is advised by the real pauses, unless a variable fixes it', () => {
    const pausing = (seconds) => (log) => {
      log.fill(120_000);
      for (let turn = 0; turn < 4; turn++)
        log.wait(seconds).turn('On.', log.tier === '5m' && seconds > 300 ? { read: 0 } : {});
    };
    const advised = (tier, seconds, env) =>
      ctxtop(['insights', '--json'], {
        home: habit(scratchFolder(), 5, pausing(seconds), { tier }),
        env,
      }).json.actions.find(({ id }) => id === 'cache-ttl')?.change.settings.promptCacheTtl;
    expect([advised('5m', 900), advised('5m', 30), advised('5m', 9000), advised('1h', 900), advised('1h', 30)]).toEqual(
      ['1h', undefined, undefined, undefined, '5m'],
    );
    expect(advised('5m', 900, { FORCE_PROMPT_CACHING_5M: '1' })).toBeUndefined();
  });

  test('cold resumes are what the guard would have caught, until it is installed', () => {
    const home = habit(scratchFolder(), 3, (log) =>
      log.fill(190_000).wait(7200).turn('Back.', { read: 0 }).turn().turn().turn(),
    );
    expect(actionIn(home, 'cold-resumes').evidence).toMatch(/^3 prompts in 3 sessions/);
    ctxtop(['setup', 'plugin', '--yes'], { home });
    expect(actionIn(home, 'cold-resumes')).toBeUndefined();
  });

  test('a command that keeps flooding the window gets a way to trim it', () => {
    const home = habit(scratchFolder(), 3, (log) => {
      for (let call = 0; call < 6; call++) log.say().tool('Bash', { command: 'git diff main' }, 15_000).answer();
    });
    expect(actionIn(home, 'heavy-output')).toMatchObject({
      targets: ['git diff'],
      how: expect.stringMatching(/CLAUDE.md.*--stat/),
    });
  });
});

describe('what is carried and never used', () => {
  const SKILLS = ['called', 'typed', 'helper', 'counted', 'idle', 'spare'];
  const line = (name) => `- ${name}: ${prose(300)}`;
  const settingsIn = (home) => join(home, '.claude/settings.json');

  function setUp(days = 11) {
    const home = scratchFolder();
    for (const name of SKILLS)
      put(join(home, `.claude/skills/${name}/SKILL.md`), `---\nname: ${name}\ndescription: ${prose(300)}\n---\nBody.`);
    for (const name of ['busy', 'lazy'])
      put(join(home, `.claude/agents/${name}.md`), `---\nname: ${name}\ndescription: ${prose(600)}\n---\nBody.`);
    for (const name of ['dull', 'hooked']) {
      put(join(home, `.claude/skills/${name}/.claude-plugin/plugin.json`), {
        name,
        ...(name === 'hooked' && { hooks: {} }),
      });
      put(
        join(home, `.claude/skills/${name}/skills/part/SKILL.md`),
        `---\ndescription: ${name} ${prose(300)}\n---\nBody.`,
      );
    }
    put(join(home, '.claude.json'), {
      mcpServers: { quiet: { command: 'x' }, loud: { command: 'x' } },
      skillUsage: { counted: { usageCount: 1, lastUsedAt: Date.now() - 40 * DAY } },
    });
    put(settingsIn(home), '{\n  "permissions": { "deny": ["WebFetch"] }\n}\n');
    return habit(home, days, (log, day) => {
      const texts = {
        skill_listing: [...SKILLS, 'dull:part', 'hooked:part'].map(line),
        agent_listing_delta: ['busy', 'lazy'].map((name) => `- ${name}: ${prose(600)}`),
        mcp_instructions_delta: ['quiet', 'loud'].map((name) => `## ${name}\n${prose(600)}`),
      };
      for (const [type, lines] of Object.entries(texts))
        log.attach({ type, content: lines.join('\n'), addedLines: lines, addedBlocks: lines }, lines.join('\n'));
      log.turn();
      if (day !== 3) return;
      log
        .say('<command-message>typed</command-message><command-name>/typed</command-name>')
        .tool('Skill', { skill: 'called' }, 20)
        .tool('Agent', { subagent_type: 'busy' }, 20)
        .tool('mcp__loud__ping', {}, 20)
        .answer();
      const helper = new ClaudeLog({
        id: 'helper',
        time: log.time,
        everyRow: { isSidechain: true, agentId: 'a', sessionId: log.id },
      });
      put(
        log.saveIn(home).replace('.jsonl', '/subagents/agent-a.jsonl'),
        helper.say().tool('Skill', { skill: 'helper' }, 20).answer(),
      );
    });
  }
  const targetsIn = (home) =>
    Object.fromEntries(insightsIn(home).actions.map(({ id, targets }) => [id, targets.toSorted()]));

  test('is named only if neither the model, a subagent, the user nor the client has a use of it', () =>
    expect(targetsIn(setUp())).toEqual({
      'unused-skills': ['idle', 'spare'],
      'unused-agents': ['lazy'],
      'unused-mcp': ['quiet'],
      'unused-plugins': ['dull@skills-dir'],
    }));

  test("a project's own skills are switched off for that project alone", () => {
    const { home, cwd } = workplace();
    put(join(cwd, '.claude/skills/idle/SKILL.md'), `---\ndescription: ${prose(300)}\n---\nBody.`);
    habit(home, 11, (log) => log.attach({ type: 'skill_listing', content: line('idle') }).turn(), { cwd });
    const { how, change } = actionIn(home, 'unused-skills');
    expect([how, change.file]).toEqual([
      `cd ${cwd} && ctxtop setup unused-skills --here`,
      join(cwd, '.claude/settings.local.json'),
    ]);
    ctxtop(['setup', 'unused-skills', '--here', '--yes'], { home, cwd });
    expect([JSON.parse(readFileSync(change.file, 'utf8')), targetsIn(home)]).toEqual([change.settings, {}]);
    ctxtop(['setup', '--undo', '--yes'], { home, cwd });
    expect(existsSync(change.file)).toBe(false);
  });

  test('needs ten sessions', () => expect(targetsIn(setUp(9))).toEqual({}));

  test('goes once setup has applied it, and undo keeps what the user added since', () => {
    const home = setUp();
    const before = readFileSync(settingsIn(home), 'utf8');
    const apply = () =>
      ctxtop(['setup', 'unused-skills', 'unused-agents', 'unused-mcp', 'unused-plugins', '--yes'], { home });
    apply();
    const applied = JSON.parse(readFileSync(settingsIn(home), 'utf8'));
    expect(applied).toEqual({
      permissions: { deny: ['WebFetch', 'Agent(lazy)'] },
      skillOverrides: { idle: 'user-invocable-only', spare: 'user-invocable-only' },
      deniedMcpServers: [{ serverName: 'quiet' }],
      enabledPlugins: { 'dull@skills-dir': false },
    });
    expect(targetsIn(home)).toEqual({});
    ctxtop(['setup', '--undo', '--yes'], { home });
    expect(readFileSync(settingsIn(home), 'utf8')).toBe(before);
    apply();
    applied.permissions.deny.push('Mine');
    put(settingsIn(home), { ...applied, skillOverrides: { ...applied.skillOverrides, idle: 'off', mine: 'off' } });
    ctxtop(['setup', '--undo', '--yes'], { home });
    expect(JSON.parse(readFileSync(settingsIn(home), 'utf8'))).toEqual({
      permissions: { deny: ['WebFetch', 'Mine'] },
      skillOverrides: { idle: 'off', mine: 'off' },
    });
  });

  test('says which skills get their descriptions back, and does not count their room as saved', () => {
    const home = setUp();
    const whole = actionIn(home, 'unused-skills').savedTokens;
    put(settingsIn(home), { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '13900' } });
    const { evidence, savedTokens } = actionIn(home, 'unused-skills');
    expect([evidence, savedTokens < whole * 0.7]).toEqual([
      expect.stringMatching(/would get (its|their) descriptions? back: \w+:part/),
      true,
    ]);
  });

  test('config gives each last use', () => {
    const { entries } = ctxtop(['config', '--json'], { home: setUp() }).json;
    const daysAgo = (name) =>
      entries.flatMap((entry) =>
        entry.name === name ? [entry.lastUsedAt && Math.round((Date.now() - Date.parse(entry.lastUsedAt)) / DAY)] : [],
      );
    expect(['called', 'helper', 'counted', 'idle', 'busy', 'loud'].flatMap(daysAgo)).toEqual([3, 3, 40, null, 3, 3]);
  });
});

test('the view lists the sessions behind a row, opens one, and comes back', async () => {
  const { home, log, open } = workplace();
  log().say('Look at the basket.').read('basket.ts', 9000).answer().saveIn(home);
  const terminal = open([], { cwd: home, columns: 120, rows: 30 });
  await terminal.shows('No session here');
  for (const [keys, shown] of [
    ['8', 'shop/basket.ts'],
    ['/basket\r\r', /in 1 session[\s\S]*Look at the basket/],
    ['\r', '29.1k /'],
    ['\u001b', 'in 1 session'],
    ['\u001b', 'Heaviest'],
  ]) {
    terminal.type(keys);
    await terminal.shows(shown);
  }
});
