import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { managedFiles } from '../src/harnesses/claude-code/settings.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { ctxtop, reportOn } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';

describe('Claude Code on a 1M model', () => {
  const variable = (value) => ({ env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: value } });
  const percent = (value) => ({ env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: value } });
  const own = (autoCompactWindow) => ({ autoCompactWindow });
  const limitsWith = (settings, options, row) => {
    const home = scratchFolder();
    put(join(home, '.claude/settings.json'), settings);
    const log = new ClaudeLog({ model: 'claude-opus-5-6', version: '2.1.358', ...options }).turn('Go.', { row });
    const { window, compactAt } = reportOn(log, { home, path: log.saveIn(home) }).context;
    return [window, compactAt];
  };

  test.each([
    [{ autoCompactEnabled: false, ...own(300_000) }, 1e6, null],
    [{ env: { DISABLE_AUTO_COMPACT: '1' } }, 1e6, null],
    [{ autoCompactEnabled: false, ...variable('300k') }, 300_000, null],
    [{ env: { DISABLE_COMPACT: '1', CLAUDE_CODE_MAX_CONTEXT_TOKENS: '300000' } }, 300_000, null],
    [{ env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: '300000' } }, 400_000, 367_000],
    [percent('50'), 1e6, 490_000],
    [percent('150'), 400_000, 367_000],
    [{ ...percent('50'), ...own(300_000) }, 300_000, 140_000],
    [variable('600K'), 600_000, 567_000],
    [variable('0.5m'), 500_000, 467_000],
    [variable('300,000'), 300_000, 267_000],
    [variable('300'), 100_000, 67_000],
    [{ ...variable('abc'), ...own(300_000) }, 300_000, 267_000],
    [own(50_000), 400_000, 367_000],
    [own('600k'), 400_000, 367_000],
    [own(2e6), 1e6, 967_000],
    [{ modelSettings: { opus: own(250_000) } }, 250_000, 217_000],
    [{ modelSettings: { sonnet: own(250_000) } }, 400_000, 367_000],
    [{ modelSettings: { opus: own(250_000), 'claude-opus-5-6': own(300_000) } }, 300_000, 267_000],
    [{ modelSettings: { opus: own(5) }, ...own(300_000) }, 300_000, 267_000],
    [{ modelSettings: { opus: own('auto') }, ...own(300_000) }, 400_000, 367_000],
  ])('%j', (settings, ...limits) => expect(limitsWith(settings)).toEqual(limits));

  test('an alias stands only for the newest of its family, and an ARN for the model that it is mapped to', () => {
    expect(limitsWith({ modelSettings: { opus: own(250_000) } }, { model: 'claude-opus-5' })[0]).toBe(400_000);
    expect(limitsWith({ modelOverrides: { 'claude-opus-5-6': 'arn:x' } }, { model: 'arn:x' })[0]).toBe(400_000);
  });

  test("another vendor's model with [1m] is never compacted ahead of time", () => {
    expect(limitsWith({}, { model: 'glm-5' }, { requestedModel: 'glm-5[1m]' })).toEqual([1e6, null]);
  });
});

describe('the status payload', () => {
  const statusWith = (options, id, settings = {}) => {
    const home = scratchFolder();
    put(join(home, '.claude/settings.json'), settings);
    const log = new ClaudeLog({ time: Date.now() - 60_000, ...options }).fill(160_000);
    const context_window = { context_window_size: 1e6, used_percentage: 16, current_usage: { input_tokens: 160_000 } };
    const input = { session_id: log.id, transcript_path: log.saveIn(home), model: { id }, context_window };
    return ctxtop(['statusline', '--json'], { home, input: JSON.stringify(input) }).json;
  };

  test.each([
    ['claude-opus-5', 'opus', 'warm'],
    ['claude-opus-5', 'Team default', 'warm'],
    ['claude-opus-5', 'claude-opus-5-thinking', 'warm'],
    ['claude-opus-5', 'arn:aws:bedrock:eu-west-1:0:application-inference-profile/x', 'warm'],
    ['glm-5', 'claude-opus-5', 'warm'],
    ['claude-opus-5', 'claude-sonnet-5[1m]', 'cold'],
    ['claude-opus-5', 'claude-opus-7', 'cold'],
  ])('with %s answering, %s leaves the cache %s', (model, id, state) =>
    expect(statusWith({ model }, id).cache.state).toBe(state),
  );

  test("an older client's percentage does not overrule the setting", () => {
    expect(statusWith({ version: '2.1.150' }, 'claude-opus-5', { autoCompactWindow: 200_000 }).window).toBe(200_000);
  });
});

test('a gateway that reports reads and no writes gets a graded risk', () => {
  const log = new ClaudeLog({ model: 'glm-5' }).turn('Go.', { write: 0 }).turn('Go.', { read: 19_000, write: 0 });
  const after = (minutes) => reportOn(log, { now: log.time + minutes * 60_000 }).cache;
  expect([1, 15, 45].map((minutes) => after(minutes).missRisk)).toEqual(['low', 'medium', 'high']);
});

test('managed drop-in files win over the main one, the last by name first', () => {
  const folder = scratchFolder();
  const paths = ['20-b.json', '10-a.json', 'notes.txt'].map((name) =>
    put(join(folder, 'managed-settings.d', name), {}),
  );
  expect(managedFiles(folder)).toEqual([paths[0], paths[1], join(folder, 'managed-settings.json')]);
});

describe('Codex', () => {
  const homeWith = (config) => {
    const home = scratchFolder();
    const cwd = join(home, 'shop');
    mkdirSync(join(cwd, '.git'), { recursive: true });
    put(join(home, '.codex/config.toml'), config.replace('CWD', cwd));
    put(join(cwd, '.codex/config.toml'), 'model_auto_compact_token_limit = 100000');
    return { home, cwd };
  };
  const compactAt = (config, cli_version = '0.177.4') => {
    const { home, cwd } = homeWith(config);
    const log = new CodexLog({ cwd, meta: { cli_version } }).turn();
    return reportOn(log, { home, path: log.saveIn(home) }).context.compactAt;
  };

  test("a project's compaction limit counts once it is trusted", () => {
    expect([compactAt(''), compactAt('[projects."CWD"]\ntrust_level = "trusted"')]).toEqual([244_800, 100_000]);
  });

  test('a profile inside config.toml counts only for the clients that read it', () => {
    const config = 'profile = "big"\n[profiles.big]\nmodel_auto_compact_token_limit = 90000';
    expect([compactAt(config, '0.120.0'), compactAt(config)]).toEqual([90_000, 244_800]);
    expect(ctxtop(['config', '--harness', 'codex'], homeWith(config)).stdout).toContain('"profile"');
  });

  test.each([
    ['model = "gpt-6.2-sol"', 475_000],
    ['model = "gpt-6.3-astra"\nmodel_context_window = 1000000', 828_400],
    ['model = "gpt-5.5"\nmodel_context_window = 1000000', 258_400],
  ])('the profile %j has a window of %i', (profile, window) => {
    const place = homeWith('model = "gpt-6-luna"');
    put(join(place.home, '.codex/work.config.toml'), profile);
    expect(ctxtop(['config', '--profile', 'work', '--json'], place).json.modelWindow).toBe(window);
  });
});
