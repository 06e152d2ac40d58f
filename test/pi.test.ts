import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewOf } from '../src/reading/preview.ts';
import { audit, skill } from './support/config.ts';
import { PiLog } from './support/pi-log.ts';
import { ctxtop, reportOn, transcriptAt } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';

describe('a cache that pi renews', () => {
  function idleFor(seconds, { settings = {}, renewals = 0, ...options } = {}) {
    const [home, log] = [scratchFolder(), new PiLog(options).turn('Start.', { size: options.size ?? 180_000 })];
    put(join(home, '.pi/agent/settings.json'), settings);
    for (let count = 0; count < renewals; count++) log.wait(269).renew();
    const { cache, advice } = reportOn(log.wait(seconds), { home, path: log.saveIn(home) });
    return [cache.state, cache.renewedUntil !== null, advice.some(({ id }) => id === 'compact-before-expiry')];
  }

  test('is not said to be expiring while a renewal is due', () => {
    expect(idleFor(260)).toEqual(['warm', true, false]);
    expect(idleFor(260, { renewals: 5 })).toEqual(['warm', true, false]);
  });

  test.each([
    ['the renewal is overdue', 290, {}],
    ['the last renewal has been made', 260, { renewals: 6 }],
    ['renewing is turned off', 260, { settings: { cacheWarming: 'streaming' } }],
    ['it would save too little', 260, { size: 100_000 }],
    ['the model thinks within a budget', 260, { model: 'claude-opus-4-5' }],
  ])('is expiring when %s', (_name, seconds, options) => {
    expect(idleFor(seconds, options).slice(0, 2)).toEqual(['expiring', false]);
  });

  test('is billed for each renewal, which is no request, and no later miss is put down to the pause', () => {
    const log = new PiLog().turn('Start.', { size: 100_000 });
    const before = reportOn(log).session.costUsd;
    expect(reportOn(log.wait(269).renew()).session.costUsd - before).toBeCloseTo(0.050025, 5);
    const { requests } = reportOn(log.wait(200).turn('Back.', { read: 0 }));
    expect(requests.map(({ miss }) => miss?.cause)).toEqual([undefined, 'unexplained']);
  });
});

test('a second compaction takes out the first summary, though it lies among what is kept', () => {
  const log = new PiLog().turn().say('Keep this.');
  const kept = log.parent;
  const { items } = reportOn(log.answer().compact(kept).turn().compact(kept).turn()).context;
  expect(items.filter(({ category }) => category === 'summary')).toHaveLength(1);
  expect(items.map(({ label }) => label)).toContain('Keep this.');
});

test('the oldest files are a plain list, and name what is kept by its place', () => {
  const log = new PiLog().turn('Drop this.').turn('Keep this.').compact().turn('After.');
  log.records = log.records.map(({ id, parentId, firstKeptEntryId, ...record }) => ({
    ...record,
    ...(record.type === 'session' && { id }),
    ...(firstKeptEntryId && { firstKeptEntryIndex: 3 }),
  }));
  const prompts = reportOn(log).context.items.filter(({ category }) => category === 'prompts');
  expect(prompts.map(({ label }) => label)).toEqual(['Keep this.', 'After.']);
});

test('a fork is billed for its copies only once their session has gone', () => {
  const [home, log] = [scratchFolder(), new PiLog().turn().turn()];
  const parentSession = log.saveIn(home);
  const fork = new PiLog({ id: 'fork', parentSession, time: log.time + 9000, size: log.size, last: log.last });
  fork.records.push(...log.records.slice(1));
  fork.with({ parent: log.parent }).turn().saveIn(home);
  const totals = () => ctxtop(['history', '--json'], { home }).json.totals;
  const before = totals();
  expect(before.requests).toBe(3);
  expect(ctxtop(['fork', '--json'], { home }).json.session.costUsd).toBeLessThan(before.costUsd / 5);
  rmSync(parentSession);
  expect(totals()).toEqual({ ...before, sessions: 1 });
});

test("the window and the point of compaction come from the client's files", () => {
  const [home, log] = [scratchFolder(), new PiLog({ provider: 'local', model: 'ferry' }).turn()];
  const contextOf = () => reportOn(log, { home, path: log.saveIn(home) }).context;
  expect(contextOf().windowSource).toMatch(/^assumed/);
  put(join(home, '.pi/agent/models.json'), {
    providers: { local: { models: [{ id: 'ferry', contextWindow: 65_536 }] } },
  });
  expect(contextOf()).toMatchObject({ window: 65_536, compactAt: 49_152 });
  put(join(home, '.pi/agent/settings.json'), {
    compaction: { modelOverrides: { 'local/ferry': { reserveTokens: 5536 } } },
  });
  expect(contextOf().compactAt).toBe(60_000);
});

test('its summary is a new prompt, so compacting is priced with no help from the cache', () => {
  const log = new PiLog().turn().turn('More.', { size: 300_000 });
  const [warm, cold] = [0, 3600].map((seconds) => reportOn(log.wait(seconds)).options.compact.firstUsd);
  expect(warm).toBeGreaterThan(0.9 + 0.15);
  expect(cold - warm).toBeLessThan(0.06);
});

test("this folder's session is found, also in a folder that the user has chosen, and is working while its turn lasts", () => {
  const home = scratchFolder();
  const cwd = join(put(join(home, 'shop/a.txt'), ''), '..');
  const log = new PiLog({ cwd, time: Date.now() - 9000 }).say().read('a.ts', 100);
  const env = { PI_CODING_AGENT_SESSION_DIR: '~/kept' };
  put(join(home, 'kept/2027-01-04T09-00-00-000Z_other.jsonl'), log);
  expect(ctxtop(['report', '--json'], { home, cwd, env }).json.session.harness).toBe('pi');
  const running = () => log.saveIn(home) && ctxtop(['sessions', '--running', '--json'], { home }).json.sessions;
  expect(running()).toMatchObject([{ state: 'working' }]);
  log.answer();
  expect(running()).toEqual([]);
  expect(ctxtop(['report', '--json'], { home, cwd }).json.session.id).toBe(log.id);
});

test('its config: one instruction file for each folder, also above the repository, and no skills of Claude Code', () => {
  const files = {
    '~/.pi/agent/AGENTS.md': 'Brief.',
    '~/CLAUDE.md': 'Above.',
    'AGENTS.md': 'Tabs.',
    'CLAUDE.md': 'Hidden.',
    '.pi/skills/own/SKILL.md': skill('Does it.'),
    '.claude/skills/other/SKILL.md': skill('Does it.'),
    '~/.agents/skills/manual/SKILL.md': skill('Does it.', 'disable-model-invocation: true\n'),
    '~/.pi/agent/mcp.json': { mcpServers: { direct: { exposure: 'direct' }, usual: {} } },
  };
  const { names } = audit(files, { harness: 'pi' });
  expect(names('memory')).toEqual(['~/.pi/agent/AGENTS.md', '~/CLAUDE.md', 'AGENTS.md']);
  expect([names('skill'), names('skill', 'on-demand'), names('mcp')]).toEqual([['own'], ['manual'], ['direct']]);
  expect(audit({ ...files, '~/.pi/agent/trust.json': '{ "$HOME": false }' }, { harness: 'pi' }).names('skill')).toEqual(
    [],
  );
});

test('after an abort, a small cache is no longer renewed as if a tool still ran', () => {
  const [home, log] = [scratchFolder(), new PiLog({ size: 20_000 }).say().tool('bash', { command: 'x' }, 10)];
  const renewal = () => reportOn(log, { home, path: log.saveIn(home), now: log.time + 250_000 }).cache.renewedUntil;
  expect(renewal()).not.toBe(null);
  log.message('assistant', { content: [], provider: log.provider, model: log.model, stopReason: 'aborted' });
  expect(renewal()).toBe(null);
});

describe('a branch', () => {
  const labelsIn = (log) => reportOn(log).context.items.map(({ label }) => label);

  test('has the tools of its own line', () => {
    const log = new PiLog().system({ preamble: 'Help.' }, [{ name: 'read' }]).turn();
    const { parent } = log;
    log.system({}, [{ name: 'left', description: 'word '.repeat(3000) }]).turn('One.', { size: 13_000 });
    expect(labelsIn(log)).toContain('Tool left');
    log.with({ parent, size: 9050 }).system({ cwd: '/x' }).turn();
    expect(labelsIn(log).filter((label) => label.startsWith('Tool '))).toEqual(['Tool read']);
  });

  test('back to after a compaction is no new one, and leaves one summary at the next', () => {
    const log = new PiLog().turn().say();
    const kept = log.parent;
    const { parent } = log.answer().compact(kept);
    log.turn().compact().turn().with({ parent }).turn();
    expect(reportOn(log).compactions).toHaveLength(2);
    expect(
      reportOn(log.compact(kept).turn()).context.items.filter(({ category }) => category === 'summary'),
    ).toHaveLength(1);
  });
});

test('advice to compact sooner counts only the model that its setting names, and says when it was not tried', () => {
  const home = scratchFolder();
  for (const [index, model] of ['claude-opus-5', 'claude-opus-5', 'claude-opus-5', 'claude-sonnet-5'].entries()) {
    const log = new PiLog({ id: `01a2e0c9-000${index}`, model, time: Date.now() - 86_400_000 });
    for (let turn = 1; turn <= 60; turn++) log.turn('Go on.', { size: turn * 10_000 });
    log.saveIn(home);
  }
  const insights = () => ctxtop(['insights', '--json'], { home }).json;
  expect(insights().notes).toEqual(['Compacting sooner was not tried for pi: its settings name no default model.']);
  put(join(home, '.pi/agent/settings.json'), { defaultProvider: 'anthropic', defaultModel: 'claude-opus-5' });
  expect(insights().actions[0].evidence).toContain('in 3 of 4 sessions');
});

test("a tool's definition has a preview", () => {
  const log = new PiLog().system({}, [{ name: 'read', description: 'Reads a file.' }]).turn();
  const { session, harness, source } = transcriptAt(scratchFile(log)).readWhole();
  const { item } = session.present().window.preamble.find((entry) => entry.item.id === 'tool:read');
  expect(previewOf(item, harness, source)).toContain('Reads a file.');
});
