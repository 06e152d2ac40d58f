import { expect, test } from 'vitest';
import { ClaudeLog } from './support/claude-log.ts';
import { audit } from './support/config.ts';
import { reportOn } from './support/run.ts';

test('hidden tag characters are stripped like control codes', () => {
  expect(reportOn(new ClaudeLog().turn('Hello\u{e0041}\u{e0042}')).session.title).toBe('Hello');
});

test('a file that looks like a secret is not opened, however it is reached', () => {
  const { entries, finding } = audit(
    { 'a.key': 'Secret.', '.env': 'A=1', 'CLAUDE.local.md': '@.env' },
    { links: { 'CLAUDE.md': 'a.key' } },
  );
  expect(entries.map((entry) => entry.name)).toEqual(['CLAUDE.local.md']);
  expect(finding('unreadable-file')).toContain('looks like a secret');
});

test.each(['.npmrc', '.git-credentials', '.pgpass', '.env.prod.local', '.ssh/work', 'secrets.yaml'])(
  '%s is not opened when it is imported',
  (name) => {
    const { entries } = audit({ [name]: 'Secret.', 'secrets.md': 'A guide.', 'CLAUDE.md': `@./${name} @./secrets.md` });
    expect(entries.map((entry) => entry.name)).toEqual(['CLAUDE.md', 'secrets.md']);
  },
);

test.each(['sk-ant-api03-', 'sk-', 'ghp_', 'github_pat_', 'xoxb-', 'AKIA', 'AIza', 'npm_', 'eyJ'])(
  'a key that opens with %s is in no title, label or command',
  (opening) => {
    const key = `${opening}${'Hush7'.repeat(7)}`;
    const log = new ClaudeLog().fill(210_000, `Please try the deploy again with ${key} this time`);
    log.say('Ok.').tool('Bash', { command: `echo ${key}` }, 50, { fails: true });
    const report = reportOn(log.answer());
    expect(report.session.title).toMatch(/again with \S+… this time/);
    expect(JSON.stringify(report)).not.toContain('Hush');
  },
);

test('names that only open as a key does are left whole', () => {
  const prompt = 'Merge sk-learn-pipeline-for-the-model and set npm_config_update_notifier';
  expect(reportOn(new ClaudeLog().turn(prompt)).session.title).toBe(prompt);
});
