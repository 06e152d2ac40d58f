import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Draft } from '../src/commands/setup/draft.ts';
import { withJsonAt, withoutJsonAt } from '../src/text/json-edits.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { workplace } from './support/live.ts';
import { ctxtop } from './support/run.ts';
import { put, scratchFolder } from './support/scratch.ts';

const ALL = ['statusline', 'plugin', 'auto-compact'];

function homeWith(settings) {
  const home = scratchFolder();
  const path = join(home, '.claude/settings.json');
  if (settings !== undefined) put(path, settings);
  return {
    home,
    path,
    read: () => readFileSync(path, 'utf8'),
    setup: (...args) => ctxtop(['setup', ...args], { home }),
  };
}

test.each([
  '{}',
  '{\n}\n',
  '{"model":"opus"}',
  '\ufeff{\r\n\t"model": "opus"\r\n}\r\n',
  '{\n    "statusLine": { "type": "command", "command": "echo mine" },\n    "autoCompactWindow": 9e5\n}\n',
  '{ "statusLine": null }',
])('%j is changed once, and is undone to the byte', (settings) => {
  const { home, read, setup } = homeWith(settings);
  expect(setup(...ALL, '--yes').status).toBe(0);
  const once = read();
  expect(JSON.parse(once.replace('\ufeff', ''))).toMatchObject({
    statusLine: { type: 'command', refreshInterval: 30 },
    autoCompactWindow: 233_000,
  });
  expect([setup(...ALL, '--yes').stdout, read()]).toEqual([expect.stringContaining('nothing to change'), once]);
  setup('--undo', '--yes');
  expect([read(), readdirSync(join(home, '.claude'))]).toEqual([settings, ['settings.json']]);
});

test('a key that is put into any layout and taken out again leaves it as it was', () => {
  const layout = fc.tuple(
    fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 4 }),
    fc.constantFrom('', '  ', '\t'),
  );
  fc.assert(
    fc.property(layout, ([value, indent]) => {
      const text = JSON.stringify(value, null, indent);
      const edited = withJsonAt(text, ['ours!'], '1');
      expect([JSON.parse(edited), withoutJsonAt(edited, ['ours!'])]).toEqual([
        { ...JSON.parse(text), 'ours!': 1 },
        text,
      ]);
    }),
  );
});

test('undo removes a folder that setup made, and nothing is written without consent', () => {
  const { home, setup } = homeWith();
  expect([setup().stdout, setup('--dry-run', '--yes').stdout]).toEqual(
    Array(2).fill(expect.stringContaining('Nothing was written')),
  );
  expect(readdirSync(home)).toEqual([]);
  setup('--yes');
  setup('--undo', '--yes');
  expect(existsSync(join(home, '.claude'))).toBe(false);
});

test.each([
  ['y\r', true],
  ['\r', false],
])('on a terminal it asks, and hears %j', async (keys, isWritten) => {
  const { home, open } = workplace();
  const terminal = open(['setup', 'statusline']);
  await terminal.shows('[y/N]');
  terminal.type(keys);
  await terminal.exited;
  expect(existsSync(join(home, '.claude/settings.json'))).toBe(isWritten);
});

test('undo keeps what the user has changed since', () => {
  const { home, path, read, setup } = homeWith('{}');
  setup(...ALL, '--yes');
  put(path, JSON.stringify({ model: 'opus', ...JSON.parse(read()), autoCompactWindow: 150_000 }, null, 4));
  const edited = put(join(home, '.claude/skills/ctxtop/hooks/guard.js'), '// Mine.');
  expect(setup('--undo', '--yes').stdout).toContain('autoCompactWindow');
  expect([JSON.parse(read()), readFileSync(edited, 'utf8')]).toEqual([
    { model: 'opus', autoCompactWindow: 150_000 },
    '// Mine.',
  ]);
});

test("the file's link and mode stay", () => {
  const { home, path, setup } = homeWith();
  const real = put(join(home, 'dotfiles/claude.json'), '{}');
  chmodSync(real, 0o640);
  mkdirSync(join(home, '.claude'));
  symlinkSync(real, path);
  setup('--yes');
  expect([lstatSync(path).isSymbolicLink(), statSync(real).mode & 0o777, readFileSync(real, 'utf8')]).toEqual([
    true,
    0o640,
    expect.stringContaining('statusLine'),
  ]);
});

test.each([
  ['{ "model": "opus", }', 'line 1 is not valid JSON'],
  ['[]', 'not a JSON object'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'not saved as UTF-8'],
])('settings that do not parse are named, and nothing is written: %#', (settings, message) => {
  const { home, setup } = homeWith(settings);
  expect(setup('--yes')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(new RegExp(`settings.json.*${message}`)),
  });
  expect([readdirSync(home), readdirSync(join(home, '.claude'))]).toEqual([['.claude'], ['settings.json']]);
});

test("the user's status line runs above ours, whatever is in it, and with no ctxtop on the PATH", () => {
  const { home, read, setup } = homeWith({
    statusLine: { type: 'command', command: `printf '%s' "it's $(wc -c | tr -d ' ')"; exit 3 # mine` },
  });
  setup('--yes');
  const input = JSON.stringify({ transcript_path: new ClaudeLog().fill(50_000).saveIn(home) });
  const { stdout, status } = spawnSync('sh', ['-c', JSON.parse(read()).statusLine.command], {
    input,
    encoding: 'utf8',
    env: { HOME: home, PATH: '/usr/bin:/bin', NO_COLOR: '1' },
  });
  expect([status, ...stdout.trim().split('\n')]).toEqual([
    0,
    `it's ${input.length + 1}`,
    expect.stringContaining('50.0k'),
  ]);
});

test('a copy that will vanish is refused, and one that has moved takes the place of the old', () => {
  const { home, read, setup } = homeWith({ statusLine: { type: 'command', command: 'echo mine' } });
  const from = (folder) => {
    for (const name of ['bin', 'dist', 'package.json'])
      cpSync(join(import.meta.dirname, '..', name), join(home, folder, name), { recursive: true });
    return spawnSync(process.execPath, [join(home, folder, 'bin/ctxtop.js'), 'setup', '--yes'], {
      env: { HOME: home },
      encoding: 'utf8',
    });
  };
  expect(from('.npm/_npx/a1')).toMatchObject({ status: 1, stderr: expect.stringContaining('temporary') });
  from("old's copy");
  setup('--yes');
  expect([read().includes('copy'), read().split('echo mine').length]).toEqual([false, 2]);
  setup('--undo', '--yes');
  expect(JSON.parse(read())).toEqual({ statusLine: { type: 'command', command: 'echo mine' } });
});

test('auto-compact leaves an earlier point alone, and says when it has no effect', () => {
  const early = homeWith({ autoCompactWindow: 150_000 });
  expect(early.setup('auto-compact', '--yes').stdout).toContain('nothing to change');
  const { stdout } = homeWith({ autoCompactEnabled: false, autoCompactWindow: 100_000 }).setup('auto-compact', '--yes');
  expect(stdout).toMatch(/no effect.*nothing to change/s);
});

test('a record of version 1 is undone, and one of a later version is left alone', () => {
  const { home, path, read, setup } = homeWith('{"a": 1, "autoCompactWindow": 233000}');
  const steps = [{ change: 'auto-compact', file: path, keys: ['autoCompactWindow'], before: null, after: '233000' }];
  const undoWith = (version) =>
    put(join(home, '.local/state/ctxtop/setup.json'), { version, steps, made: [] }) && setup('--undo', '--yes');
  expect(undoWith(2).stderr).toContain('newer ctxtop');
  undoWith(1);
  expect(read()).toBe('{"a": 1}');
});

const MINE = { statusLine: { type: 'command', command: 'echo mine' } };

test("the user's command is given back after they have edited it inside ours, also under bad settings of our own", () => {
  const { home, path, read, setup } = homeWith(MINE);
  setup('--yes');
  put(path, read().replace('echo mine', 'echo new'));
  put(join(home, '.config/ctxtop/config.json'), '{bad');
  setup('--undo', '--yes');
  expect(JSON.parse(read())).toEqual({ statusLine: { type: 'command', command: 'echo new' } });
});

test('a status line that has replaced ours keeps its interval', () => {
  const { path, read, setup } = homeWith(MINE);
  setup('--yes');
  const replaced = { statusLine: { type: 'command', command: 'echo b', refreshInterval: 30 } };
  put(path, replaced);
  setup('--undo', '--yes');
  expect(JSON.parse(read())).toEqual(replaced);
});

test("undo leaves another account's set-up alone", () => {
  const { home, read, setup } = homeWith(MINE);
  setup('--yes');
  ctxtop(['setup', '--undo', '--yes'], { home, env: { CLAUDE_CONFIG_DIR: join(home, 'other') } });
  expect(read()).toContain('ctxtop');
  setup('--undo', '--yes');
  expect(JSON.parse(read())).toEqual(MINE);
});

test('a run that fails after it has recorded its steps can still be undone', () => {
  const home = scratchFolder();
  const [record, place] = [join(home, 'record.json'), { file: put(join(home, 'a.json'), '{"a": 0}'), keys: ['a'] }];
  const run = (change, isUndo = false) => {
    const draft = new Draft(record);
    change(draft);
    draft.write(isUndo);
  };
  run((draft) => draft.set('own', place, '1'));
  const blocker = `${place.file}.${process.pid}.tmp`;
  symlinkSync(join(home, 'absent/file'), blocker);
  expect(() => run((draft) => draft.set('own', place, '2'))).toThrow('cannot write');
  rmSync(blocker);
  run((draft) => draft.undo(() => true), true);
  expect(readFileSync(place.file, 'utf8')).toBe('{"a": 0}');
});

test('auto-compact goes by the smaller window where the long one is turned off', () => {
  const { read, setup } = homeWith({ model: 'opus[1m]', env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' } });
  setup('auto-compact', '--yes');
  expect(JSON.parse(read()).autoCompactWindow).toBe(113_000);
});
