import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ClaudeLog, prose } from './support/claude-log.ts';
import { audit, skill } from './support/config.ts';
import { databaseIn, OpenCodeLog, openDatabase } from './support/opencode-log.ts';
import { ctxtop, reportOn, tokensOf, transcriptAt } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';
import { Terminal } from './support/terminal.ts';
import { TOURS } from './support/tours.ts';

const figuresOf = ({ context, requests, compactions }) => ({ items: context.items, requests, compactions });

test('the database, the older files and an export give the same figures', () => {
  const log = TOURS.opencode();
  const exported = figuresOf(reportOn(log));
  expect(exported.requests).toHaveLength(10);
  for (const path of [
    log.saveIn(scratchFolder()),
    log.saveAsFiles(scratchFolder()),
    scratchFile(`\ufeff${JSON.stringify(JSON.parse(log))}`),
  ])
    expect(figuresOf(reportOn(log, { path }))).toEqual(exported);
});

describe('its database', () => {
  const filesIn = (home) => {
    const folder = dirname(databaseIn(home));
    return readdirSync(folder).map((name) => [name, name.endsWith('-shm') || readFileSync(join(folder, name))]);
  };
  const everyCommand = (home) =>
    ['sessions', 'history', 'insights', 'ses_aaaa'].map((name) => ctxtop([name, '--json'], { home }));

  test('is left as it was, with no new file beside it, and nothing is said on standard error', () => {
    const home = join(scratchFolder(), 'a #?% b');
    new OpenCodeLog().turn().saveIn(home);
    const before = filesIn(home);
    expect(everyCommand(home).map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, '']));
    expect(before.map(([name]) => name)).toEqual(['opencode.db']);
    expect(filesIn(home)).toEqual(before);
  });

  test('is read with its log while the client holds it for writing', () => {
    const [home, log] = [scratchFolder(), new OpenCodeLog().turn('Hello.', { size: 12_345 })];
    const database = openDatabase(home);
    log.writeTo(database);
    database.exec("begin immediate; insert into credential values ('SECRET')");
    const before = statSync(`${databaseIn(home)}-wal`).mtimeMs;
    expect(ctxtop(['ses_aa', '--json'], { home }).json.context.tokens).toBe(12_345);
    expect(statSync(`${databaseIn(home)}-wal`).mtimeMs).toBe(before);
    database.close();
  });

  test.each([
    ['damaged', (home) => put(databaseIn(home), prose(2000)), /it is damaged/],
    ['of an unknown kind', (home) => openDatabase(home).exec('drop table session'), /no sessions in a form/],
  ])('is one line if it is %s, and the other harnesses go on', (_name, spoil, reason) => {
    const home = scratchFolder();
    new ClaudeLog().turn().saveIn(home);
    spoil(home);
    const { status, stderr, json } = ctxtop(['sessions', '--json'], { home });
    expect([status, json.sessions.length, json.unreadableFiles]).toEqual([0, 1, 1]);
    expect(stderr).toMatch(/^ctxtop: cannot read OpenCode's ~.*opencode\.db: [^\n]*\n$/);
    expect(stderr).toMatch(reason);
    expect(ctxtop(['report', 'ses_aaaa'], { home }).stderr).toMatch(reason);
  });

  test('is no session by itself', () => {
    const home = scratchFolder();
    new OpenCodeLog().turn().saveIn(home);
    expect(ctxtop(['report', databaseIn(home)], { home }).stderr).toMatch(/it is a database: name a session/);
  });

  test('counts once what the older files and both versions repeat, and what a fork has copied', () => {
    const [home, log] = [scratchFolder(), new OpenCodeLog().turn().turn()];
    log.saveAsFiles(home);
    log.saveIn(home);
    const fork = new OpenCodeLog({ id: 'ses_fork', time: log.time + 5000 });
    fork.records = log.records.map(({ info, parts }) => ({ info: { ...info, id: `${info.id}f` }, parts }));
    fork.turn().saveIn(home);
    log.with({ version: '2.2.5' }).turn().saveIn(home);
    expect(ctxtop(['history', '--json'], { home }).json.totals.requests).toBe(4);
    expect(ctxtop(['sessions', '--json'], { home }).json.sessions).toHaveLength(2);
  });
});

test('a subagent is a session with a parent, and its cost counts with the parent', () => {
  const home = scratchFolder();
  new OpenCodeLog()
    .say()
    .tool('task', { subagent_type: 'scout' }, 50, { sessionId: 'ses_child' })
    .answer()
    .saveIn(home);
  new OpenCodeLog({ id: 'ses_child', parentID: 'ses_aaaa' }).turn().saveIn(home);
  const { session, subagents } = ctxtop(['ses_aaaa', '--json'], { home }).json;
  expect(subagents).toMatchObject([{ id: 'ses_child', requests: 1 }]);
  const { sessions } = ctxtop(['sessions', '--json'], { home }).json;
  expect(sessions).toMatchObject([{ costUsd: expect.closeTo(session.costUsd + subagents[0].costUsd, 5) }]);
});

test.each([
  ['1.19.5', { context: 65_536, output: 8192 }, 57_344],
  ['1.19.5', { context: 400_000, input: 272_000, output: 128_000 }, 252_000],
  ['2.2.5', { context: 65_536, output: 8192 }, 49_536],
  ['2.2.5', { context: 400_000, input: 272_000 }, 231_200],
])('client %s with the limits %o compacts at %i', (version, limit, compactAt) => {
  const [home, log] = [scratchFolder(), new OpenCodeLog({ version, provider: 'local', model: 'ferry' }).turn()];
  put(join(home, '.cache/opencode/models.json'), { local: { models: { ferry: { limit: { context: 1000 } } } } });
  put(
    join(home, '.config/opencode/opencode.jsonc'),
    `// Mine.\n${JSON.stringify({ provider: { local: { models: { ferry: { limit } } } } })}`,
  );
  expect(reportOn(log, { home, path: log.saveIn(home) }).context).toMatchObject({
    window: limit.context,
    compactAt,
  });
  expect(reportOn(log, { home }).context.windowSource).toMatch(/^assumed/);
});

test("a model that the table lacks has the prices of the client's catalogue, or else its recorded cost", () => {
  const [home, log] = [scratchFolder(), new OpenCodeLog({ provider: 'acme', model: 'big-1' })];
  const path = log.turn('Hello.', { size: 100_000, output: 1000, usd: 0.5 }).saveIn(home);
  const costs = () => [
    ctxtop([path, '--json'], { home }).json.session.costUsd,
    ctxtop(['history', '--json'], { home }).json.totals.costUsd,
  ];
  expect(costs()).toEqual([0.5, 0.5]);
  put(join(home, '.cache/opencode/models.json'), { acme: { models: { 'big-1': { cost: { input: 2, output: 30 } } } } });
  expect(costs()).toEqual([0.23, 0.23]);
  for (const command of [['report', path], ['history']])
    expect(ctxtop(command, { home }).stdout.replace(/\s+/g, ' ')).toContain("have the client's own prices");
});

test('the cache follows the provider of each request', () => {
  const stateOf = (options, figures) => {
    const { cache, requests } = reportOn(new OpenCodeLog(options).turn().turn('More.', figures).turn('More.', figures));
    return [cache.ttlSeconds, cache.missRisk, requests.filter(({ miss }) => miss).length];
  };
  expect(stateOf({}, { read: 0 })).toEqual([300, null, 2]);
  expect(stateOf({ provider: 'openai', model: 'gpt-5.6-sol' }, { read: 0 })).toEqual([null, 'low', 2]);
  expect(stateOf({ provider: 'local', model: 'ferry' }, { read: 0 })).toEqual([null, null, 0]);
  // This one reports no writes, and its reads lag behind.
  const lagging = new OpenCodeLog({ provider: 'github-copilot' });
  for (const read of [0, 0, 5000, 0]) lagging.turn('More.', { read, write: 0 });
  expect(reportOn(lagging).requests.map(({ miss }) => miss?.lostTokens)).toEqual([
    undefined,
    undefined,
    undefined,
    5000,
  ]);
});

test('reasoning is counted once, whether or not the client has it inside the output', () => {
  const outputOf = (tokens) =>
    reportOn(new OpenCodeLog().turn('Think.', { info: { tokens } })).requests[0].outputTokens;
  expect(outputOf({ total: 1100, input: 1000, output: 60, reasoning: 40 })).toBe(100);
  expect(outputOf({ input: 1000, output: 100, reasoning: 40 })).toBe(100);
});

test('version 2 records its instructions, and a nested file in version 1 is no tool result', () => {
  const [home, log] = [scratchFolder(), new OpenCodeLog({ version: '2.2.5' }).turn()];
  const [path, database] = [log.saveIn(home), openDatabase(home)];
  database.prepare('insert into instruction_state values (?, ?)').run(log.id, '{"core/instructions":"h"}');
  database
    .prepare("insert into instruction_blob values ('h', ?)")
    .run(JSON.stringify([{ path: '/srv/shop/AGENTS.md', content: prose(500) }]));
  database.close();
  expect(reportOn(log, { path }).context.items).toContainEqual(
    expect.objectContaining({ category: 'memory', label: 'AGENTS.md' }),
  );

  const first = new OpenCodeLog()
    .say()
    .tool('read', { filePath: 'sub/a.ts' }, 1000, { loaded: ['/srv/shop/sub/AGENTS.md'] });
  first.records.at(-1).parts[0].state.output +=
    `<system-reminder>\nInstructions from: /srv/shop/sub/AGENTS.md\n${prose(1000)}</system-reminder>`;
  expect(tokensOf(reportOn(first.answer({ size: first.size + 1000 })), 'memory') / 1000).toBeCloseTo(1, 0);
});

test('the live view follows rows that change in place, and warns of an edit to AGENTS.md', async () => {
  const home = scratchFolder();
  const cwd = dirname(put(join(home, 'shop/AGENTS.md'), 'Use tabs.'));
  const [log, database] = [new OpenCodeLog({ cwd, time: Date.now() }), openDatabase(home)];
  const terminal = new Terminal([], { home, cwd, columns: 120, rows: 40 });
  onTestFinished(() => terminal.close().then(() => database.close()));
  log.turn('Start.', { size: 20_000 }).writeTo(database);
  await terminal.shows(/OpenCode[\s\S]*20\.0k \//);
  const finish = log.say().tool('bash', { command: 'npm test' }, 5000).unfinish();
  log.writeTo(database);
  await terminal.shows('working');
  finish();
  log.answer({ size: 31_000 }).writeTo(database);
  await terminal.shows('31.0k /');
  log.undo().writeTo(database);
  await terminal.shows('~20.0k /');
  terminal.type('5');
  await terminal.shows(/on every request/i);
  put(join(cwd, 'AGENTS.md'), 'Use spaces.');
  await terminal.shows(/AGENTS\.md[\s\S]*breaks the cache/);
});

test('its config: one kind of instruction file wins, and skills, agents and servers are listed', () => {
  const files = {
    'AGENTS.md': 'Tabs.\n@docs/import.md',
    'CLAUDE.md': 'Hidden.',
    'docs/import.md': 'Not imported.',
    'docs/style.md': 'Listed.',
    'sub/AGENTS.md': 'Nested.',
    '~/.claude/CLAUDE.md': 'The fallback.',
    '.claude/skills/deep/er/SKILL.md': skill('Does it.', 'name: er\n'),
    '.opencode/agents/reviewer.md': skill('Reviews.'),
    'opencode.jsonc': '{ "instructions": ["docs/style*.md"], "mcp": { "on": {}, "off": { "enabled": false } }, }',
  };
  const { names } = audit(files, { harness: 'opencode' });
  expect(names('memory')).toEqual(['~/.claude/CLAUDE.md', 'AGENTS.md', 'docs/style.md']);
  expect([names('memory', 'never'), names('memory', 'on-demand')]).toEqual([['CLAUDE.md'], ['sub/AGENTS.md']]);
  expect([names('skill'), names('agent'), names('mcp')]).toEqual([['er'], ['reviewer'], ['on']]);
});

test('an undo does not bring back a result that was pruned since', () => {
  const log = new OpenCodeLog().say().read('big.txt', 40_000).answer().turn().turn().prune().undo();
  expect(tokensOf(reportOn(log), 'toolResults')).toBe(0);
});

test("version 2: undone turns are billed from the session's total, and a title is not", () => {
  const cost = (read) => {
    const log = new OpenCodeLog({ version: '2.2.5' }).turn('One.', {
      size: 20_000,
      read: 0,
      write: 20_000,
      output: 50,
    });
    log.totals = {
      tokens_input: 0,
      tokens_output: 50,
      tokens_cache_read: read,
      tokens_cache_write: 20_000 + 400 * !read,
    };
    const home = scratchFolder();
    const report = reportOn(log, { path: log.saveIn(home) });
    expect(ctxtop(['history', '--json'], { home }).json.totals.costUsd).toBeCloseTo(report.session.costUsd, 4);
    return report.session.costUsd;
  };
  // Opus 5 reads from its cache at $0.50 for a million.
  expect(cost(1_000_000) - cost(0)).toBeCloseTo(0.5, 3);
});

test('each nested instruction file, and each server that a script calls, counts', () => {
  const log = new OpenCodeLog().say().tool('read', { filePath: 'a/b/x' }, 50, { loaded: ['1', '2'] });
  const nested = (folder) => `Instructions from: ${log.cwd}/${folder}/AGENTS.md\n${prose(100)}`;
  log.records.at(-1).parts[0].state.output +=
    `\n<system-reminder>\n${nested('a/b')}\n\n${nested('a')}\n</system-reminder>`;
  const toolCalls = ['opencode.search', 'github.issues', 'db.query'].map((tool) => ({ tool }));
  const { uses } = transcriptAt(scratchFile(log.tool('execute', {}, 50, { toolCalls }).answer())).readWhole().session;
  expect([...uses.keys()]).toEqual([
    `memory:${log.cwd}/a/b/AGENTS.md`,
    `memory:${log.cwd}/a/AGENTS.md`,
    'mcp:github',
    'mcp:db',
  ]);
});

test('a server with an underscore in its name, given in a variable, is seen to be used', () => {
  const home = scratchFolder();
  const key = new OpenCodeLog({ cwd: home }).say().tool('my_db_query', {}, 50).answer().saveIn(home);
  const env = { OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp: { my_db: {}, other: {}, db_a: {}, db_b: {} } }) };
  const { entries } = ctxtop(['config', key, '--json'], { home, env }).json;
  expect(entries.map(({ name, uses }) => [name, uses])).toEqual([
    ['my_db', 1],
    ['other', 0],
    ['db_a', undefined],
    ['db_b', undefined],
  ]);
});

test("through GitHub, a model is not given its vendor's window", () => {
  const log = new OpenCodeLog({ provider: 'github-copilot', model: 'claude-sonnet-4.6' }).turn();
  expect(reportOn(log).context).toMatchObject({ window: 200_000, compactAt: null });
});

test('a locked database is not called damaged, and the listed ids tell sessions apart', () => {
  const home = scratchFolder();
  const database = openDatabase(home);
  database.exec('pragma locking_mode = exclusive');
  for (const id of ['ses_d1f3893a3ffeA', 'ses_d1f389111ffeB']) new OpenCodeLog({ id }).turn().writeTo(database);
  const { stdout, stderr } = ctxtop(['sessions'], { home });
  expect(stdout + stderr).toContain('has locked it');
  database.close();
  expect(
    ctxtop(['sessions'], { home })
      .stdout.match(/ses_\w+/g)
      .sort(),
  ).toEqual(['ses_d1f389111', 'ses_d1f3893a3']);
});

test("a change to a finished reply's own row is seen", async () => {
  const [home, log] = [scratchFolder(), new OpenCodeLog().say().read('big.txt', 30_000).answer().compact()];
  const transcript = transcriptAt(log.saveIn(home));
  transcript.read();
  expect(transcript.session.present().change).toBe('compaction');
  log.records.at(-1).info.error = { name: 'ContextOverflowError' };
  log.saveIn(home);
  // A connection serves only the work in hand.
  await Promise.resolve();
  transcript.read();
  expect(transcript.session.present().change).toBe(null);
});

test('version 2: an undone cold turn is billed on the first model, also while a later turn runs', () => {
  const log = new OpenCodeLog({ version: '2.2.5' }).turn('One.', { size: 20_000, read: 0, write: 20_000, output: 0 });
  const { costUsd } = reportOn(log).session;
  log.with({ model: 'claude-haiku-4-5', totals: { tokens_cache_write: 40_000 } }).say();
  expect(reportOn(log, { path: log.saveIn(scratchFolder()) }).session.costUsd).toBeCloseTo(2 * costUsd, 4);
});
