import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLabel } from '../src/harnesses/shared/command-label.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { audit } from './support/config.ts';
import { GeminiLog } from './support/gemini-log.ts';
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

const LEAKS = [
  'mysql -uroot -pSECRET shop',
  'curl -u me:SECRET localhost',
  'curl -H "Cookie: id=SECRET" -b SECRET https://me:SECRET@example.com/hooks/SECRET?key=SECRET',
  'sshpass -p SECRET ssh box',
  'DB_PASS=SECRET make migrate',
  'export A="x SECRET"; env B=SECRET sudo -p SECRET npm test',
  'echo SECRET | docker login --password-stdin',
  'docker login -p SECRET --username=SECRET',
  'aws configure set aws_secret_access_key SECRET',
  'redis-cli AUTH SECRET',
  'git config user.password SECRET',
  'grep -rn SECRET src',
  'rg -t ts SECRET',
  'grep -eSECRET a.txt',
  'git commit -mSECRET',
  "sed -i '' s/old/SECRET/ .env",
  'sed -i -e s/a/b/ -e s/old/SECRET/ .env',
  'psql postgres://db/shop?password=a@SECRET',
  'uv run pytest --db-password SECRET',
  'tar cf a.tar --passphrase SECRET',
  'find . -exec mysql -pSECRET {} +',
  'fd -x sshpass -p SECRET',
  'vault login SECRET/',
  'grep -e a -e SECRET src',
  'jq --arg key SECRET . a.json',
  'sed -i "s/old/SECRET/" .env',
  'cat > .env <<EOF\nSECRET\nEOF',
  'psql -c "alter user me\npassword \'SECRET\'; SECRET"',
  'login \\\n  SECRET # SECRET',
  'login $(printf x) SECRET',
  "login 'a;\nSECRET",
  'vault login <<< SECRET',
];
const SECRETS = ['hunter', 'Tr0ub4dor', 'wJalr/K7MDENG/bPxRfi', '-Hush-7', 'pw.1-x', '483920175'];

test.each(LEAKS)('%j keeps no value', (command) => {
  for (const secret of SECRETS)
    expect(commandLabel(command.replaceAll('SECRET', secret))).not.toContain(secret.slice(1, 5));
});

test('no value of an unknown program is kept, wherever it stands', () => {
  const word = fc.constantFrom('-p', '--token', '--key=', '-k', 'A=', 'set', '"', "'", '=', ':', '--');
  fc.assert(
    fc.property(fc.array(fc.tuple(word, fc.constantFrom('', ' ')), { maxLength: 6 }), (pieces) => {
      expect(commandLabel(`tool ${pieces.flat().join('')}Hush7x more`)).not.toContain('ush7');
    }),
  );
});

test.each([
  [
    'cd /shop && npm run test:unit -- src/a.test.ts 2>&1 | tail -20',
    'npm run test:unit -- src/a.test.ts 2>&1 | tail -20',
  ],
  ['git --no-pager diff --stat src/a.ts', 'git --no-pager diff --stat src/a.ts'],
  ['git commit -m "Fix the totals"', 'git commit -m …'],
  ['grep -rn "total" src lib', 'grep -rn … src lib'],
  ["sed -n '10,40p' Makefile", 'sed -n 10,40p Makefile'],
  ['CI=1 python3 -m pytest -x tests/unit', 'CI=… python3 -m pytest -x tests/unit'],
  ['curl -s https://example.com/a?b=c > out.json', 'curl -s https://example.com/… > out.json'],
  ['ls -la\npwd\n', 'ls -la; pwd'],
])('%j is labelled %j', (command, label) => expect(commandLabel(command)).toBe(label));

test("no harness's report holds a value from a command, a URL or a query", () => {
  const command = 'mysql -pHush shop';
  const claude = new ClaudeLog().fill(210_000).say(`<bash-input>${command}</bash-input>`).say();
  claude.tool('WebFetch', { url: `https://me:Hush@example.com/hooks/${'Hush7'.repeat(5)}?key=Hush` }, 50);
  claude.tool('mcp__db__run', { query: 'create user me identified by Hush' }, 50);
  claude
    .tool('mcp__db__run', { query: "alter user me password 'Hush'" }, 50)
    .tool('Bash', { command }, 50, { fails: true });
  const codex = new CodexLog()
    .say()
    .run(command, 50)
    .run('', 50, { name: 'shell', input: { command: ['login', 'Hush'] } });
  const gemini = new GeminiLog().say(`I ran the following shell command:\n\`\`\`sh\n${command}\n\`\`\``);
  for (const log of [claude, codex, gemini]) {
    const report = JSON.stringify(reportOn(log.answer()));
    expect([report.includes('mysql -p…'), report.includes('Hush')]).toEqual([true, false]);
  }
});
