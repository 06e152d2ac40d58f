import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { audit, skill } from './support/config.ts';
import { CopilotLog } from './support/copilot-log.ts';
import { ctxtop, reportOn, transcriptAt } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';

test('the window is the one on record, and is assumed after a switch until a request gives it', () => {
  const log = new CopilotLog().turn();
  expect(reportOn(log).context).toMatchObject({
    window: 168_000,
    compactAt: 134_400,
    windowSource: 'recorded by the client',
  });
  log.add('session.model_change', { newModel: 'gpt-5.5' });
  expect(reportOn(log).context).toMatchObject({ window: 128_000, windowSource: expect.stringMatching(/^assumed/) });
});

test('a rewind takes lines out of the file, and the session is read again', () => {
  const log = new CopilotLog().turn('First.', { size: 20_000 });
  const kept = log.records.length;
  const transcript = transcriptAt(scratchFile(log.turn('Second.', { size: 30_000 })));
  transcript.read();
  log.records.length = kept;
  writeFileSync(transcript.source.key, String(log.turn('Another, longer way.', { size: 25_000 })));
  transcript.read();
  expect(transcript.session.requests.map(({ contextTokens }) => contextTokens)).toEqual([20_000, 25_000]);
});

test('a subagent shares the file, and has a window and a cost of its own', () => {
  const [home, log] = [scratchFolder(), new CopilotLog().say().call('task', { agent_type: 'scout' })];
  const { size } = log;
  log
    .with({ agentId: 'helper', last: 0 })
    .add('subagent.started', { agentDisplayName: 'Scout' })
    .turn('Look.', { size: 40_000 });
  const path = log.with({ agentId: undefined, size, last: size }).result(100).answer().saveIn(home);
  const { context, requests, subagents, session } = ctxtop([path, '--json'], { home }).json;
  expect([context.tokens, requests.length]).toEqual([size + 100, 2]);
  expect(subagents).toMatchObject([{ title: 'Scout', peakTokens: 40_000 }]);
  expect(ctxtop(['history', '--json'], { home }).json.totals.costUsd).toBeCloseTo(
    session.costUsd + subagents[0].costUsd,
    5,
  );
});

test('a fork is billed only for its own requests', () => {
  const [home, log] = [scratchFolder(), new CopilotLog().turn().turn()];
  const fork = new CopilotLog({ id: 'fork', time: log.time + 9000, size: log.size, last: log.last });
  fork.records.push(...log.records.slice(1));
  const [whole, own] = [log, fork.turn()].map((each) => reportOn(each, { path: each.saveIn(home) }).session.costUsd);
  expect(own).toBeLessThan(whole / 5);
  expect(ctxtop(['history', '--json'], { home }).json.totals).toMatchObject({
    requests: 3,
    costUsd: expect.closeTo(whole + own, 5),
  });
});

test("an older client's sizes are estimates, and its cost is unknown until it has written its totals", () => {
  const log = new CopilotLog({ isOld: true, model: 'gpt-5.4' }).say().system().answer().turn();
  expect(reportOn(log)).toMatchObject({ context: { measured: false }, session: { costUsd: null }, requests: [] });
  // Together they would be priced as one long prompt.
  const modelMetrics = { 'gpt-5.4': { requests: { count: 2 }, usage: { inputTokens: 400_000, outputTokens: 0 } } };
  const before = reportOn(log).context.tokens;
  for (let count = 0; count < 2; count++) log.add('session.shutdown', { modelMetrics, toolDefinitionsTokens: 5000 });
  expect(reportOn(log)).toMatchObject({
    context: { tokens: before + 5000 },
    session: { costUsd: 1, unpricedRequests: 0 },
  });
  expect(ctxtop(['report', scratchFile(log)]).stdout).toContain('the client recorded no sizes');
});

test('its lock and its events say whether it works, needs the user, is idle or has ended', () => {
  const [home, log] = [scratchFolder(), new CopilotLog({ time: Date.now() }).say().call('bash', { command: 'ls' })];
  const folder = dirname(log.saveIn(home));
  const stateAfter = (change) => {
    change();
    log.saveIn(home);
    return ctxtop(['sessions', '--json'], { home }).json.sessions[0].state;
  };
  expect([
    stateAfter(() => put(join(folder, 'inuse.99999999.lock'), '')),
    stateAfter(() => put(join(folder, `inuse.${process.pid}.lock`), '')),
    stateAfter(() => log.add('permission.requested')),
    stateAfter(() => log.add('permission.completed').result(10)),
    stateAfter(() => log.answer()),
  ]).toEqual(['ended', 'working', 'waiting', 'working', 'idle']);
});

test('its config: every instruction file loads, and a long skill listing loses its descriptions', () => {
  const skills = Array.from({ length: 40 }, (_, index) => [
    `.github/skills/s${index + 10}/SKILL.md`,
    skill('Does it well. '.repeat(30)),
  ]);
  const files = {
    ...Object.fromEntries(skills),
    'AGENTS.md': 'Tabs.\n@docs/import.md',
    'CLAUDE.md': 'Also sent.',
    'docs/import.md': 'Imported.',
    '.github/instructions/all.instructions.md': '---\napplyTo: "**"\n---\nAlways.',
    '.github/instructions/py.instructions.md': '---\napplyTo: "**/*.py"\n---\nSometimes.',
    '.github/agents/reviewer.agent.md': skill('Reviews.'),
    '~/.copilot/mcp-config.json': { mcpServers: { tides: {} } },
  };
  const { names, entry, finding } = audit(files, { harness: 'copilot' });
  expect(names('memory')).toEqual([
    'AGENTS.md',
    'docs/import.md',
    'CLAUDE.md',
    '.github/instructions/all.instructions.md',
  ]);
  expect([names('agent'), names('mcp')]).toEqual([['reviewer'], ['tides']]);
  expect([entry('s10').listing, entry('s49').listing]).toEqual(['described', 'name-only']);
  expect(finding('skill-listing-overflow')).toMatch(/lost their descriptions/);
});

test('a turn that a crash cut off is over once the session is resumed', () => {
  const log = new CopilotLog().say().call('bash', { command: 'ls' }).wait(300).add('session.resume').say();
  expect(transcriptAt(scratchFile(log)).readWhole().session.present().turn).toMatchObject({
    isUnderWay: true,
    since: log.time,
  });
});

test("the cache's lifetime is the one on record, also for OpenAI's models, and changes no price", () => {
  const modelCacheState = [{ modelId: 'gpt-5.4', cacheTtlSeconds: 86_400 }];
  const log = () => new CopilotLog({ model: 'gpt-5.4', size: 90_000 }).turn();
  const told = () => log().add('session.usage_checkpoint', { modelCacheState });
  const caches = [log(), told(), told().turn()].map((own) => reportOn(own.wait(3600)).cache);
  expect(caches.map(({ state }) => state)).toEqual(['cold', 'warm', 'warm']);
  expect(caches[1].rewriteUsd).toBe(caches[0].rewriteUsd);
});

test("config takes the window from the folder's last session, and a report gives a cost that only totals show", () => {
  const home = scratchFolder();
  new CopilotLog({ cwd: home }).turn().saveIn(home);
  expect(ctxtop(['config', '--harness', 'copilot'], { home }).stdout).toContain('168k');
  const usage = { inputTokens: 100_000, outputTokens: 0 };
  const modelMetrics = { 'claude-sonnet-4.6': { requests: { count: 2 }, usage } };
  const old = new CopilotLog({ isOld: true }).turn().add('session.shutdown', { modelMetrics });
  expect(ctxtop(['report', scratchFile(old)]).stdout).toContain('$0.30 at list prices');
});
