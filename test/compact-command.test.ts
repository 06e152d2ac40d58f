import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClaudeLog } from './support/claude-log.ts';
import { reportOn } from './support/run.ts';

const working = () => new ClaudeLog().fill(210_000, 'Make the totals round once.').say('Excellent work, thank you!');
const commandFor = (log) => reportOn(log.answer()).advice[0].command;
const edit = (log, path, options) => log.tool('Edit', { file_path: path }, 20, options);
const run = (log, command, failure) => log.tool('Bash', { command }, 50, failure ? { fails: true, text: failure } : {});
const FAILED = 'Exit code 1\n2 failed';

test('with nothing proven it names nothing, and quotes no message', () => {
  expect(commandFor(working())).toBe(
    '/compact Keep the current task, decisions made and next steps. Drop other tool output that can be fetched again.',
  );
});

test("it names the project's edited files, the latest first", () => {
  const log = working();
  for (const path of [
    '/srv/shop/src/a.ts',
    '/tmp/b.ts',
    '/srv/shop/tmp/c.ts',
    '/srv/other/d.ts',
    `/srv/shop/${'e'.repeat(200)}`,
    '/srv/shop/f.ts',
  ])
    edit(log, path);
  expect(commandFor(edit(log, '/srv/shop/refused.ts', { fails: true }))).toContain(
    'what was changed in f.ts, src/a.ts. Drop',
  );
});

test.each([
  [[['cd api && CI=1 npm run test:unit -- a.test.ts 2>&1', FAILED]], 'npm run test:unit'],
  [[['uv run pytest -x', FAILED], ['npm run lint']], 'pytest'],
  [[['go build ./... && go test ./...', FAILED]], 'go build && go test'],
  [
    [
      ['npm test', FAILED],
      ['npm test', "The user doesn't want to proceed."],
    ],
    'npm test',
  ],
  [[['npm test', FAILED], ['npx vitest run a.test.ts']], undefined],
  [[['npm test', FAILED], ['npm test | tail -5']], undefined],
  [[['git stash && npm test', FAILED]], undefined],
  [[['npm test | grep passed', FAILED]], undefined],
  [[['cat tests/a.ts', FAILED]], undefined],
  [[['pytest tets/a.py', 'Exit code 4\nERROR: file or directory not found']], undefined],
  [[['npm test', 'Permission to use Bash has been denied.']], undefined],
])('after %j, what still fails is %s', (runs, name) => {
  const log = runs.reduce((own, [command, failure]) => run(own, command, failure), working());
  expect(/why "(.*)" fails/.exec(commandFor(log))?.[1]).toBe(name);
});

test('it names the to-do items that are still open, from a whole list or from single tasks', () => {
  const todos = (status) => ({
    todos: [
      { content: 'Round once', status: 'completed' },
      { content: 'Add a test', status },
    ],
  });
  const listed = working().tool('TodoWrite', todos('in_progress'), 20);
  expect(commandFor(listed)).toContain('the open to-do items, such as "Add a test". ');
  expect(commandFor(listed.say().tool('TodoWrite', todos('completed'), 20))).not.toContain('to-do');

  const tasks = working();
  for (const [id, subject] of ['Round once', 'Add a test'].entries())
    tasks.tool('TaskCreate', { subject }, 20, { text: `Task #${id + 1} created successfully` });
  tasks
    .tool('TaskUpdate', { taskId: '1', status: 'completed' }, 20)
    .tool('TaskUpdate', { taskId: '2', owner: 'me' }, 20);
  expect(commandFor(tasks)).toContain('the open to-do items, such as "Add a test". ');
});

test('a plan is named once it is approved, and not long after', () => {
  const planned = (fails) => working().tool('ExitPlanMode', { plan: 'Round once.' }, 20, { fails });
  const names = (log) => commandFor(log).includes('the approved plan');
  expect([planned(false), planned(true), planned(false).answer().turn().turn().say()].map(names)).toEqual([
    true,
    false,
    false,
  ]);
});

test('it is one line of at most 500 characters, with nothing cut and nothing that the client would act on', () => {
  const text = fc.oneof(fc.string({ unit: 'binary', maxLength: 90 }), fc.stringMatching(/^[a-z@/ ]{40,75}$/));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 9, size: 'max' }), (texts) => {
      const log = working().tool('TodoWrite', { todos: texts.map((content) => ({ content, status: 'pending' })) }, 20);
      for (const name of texts) edit(log, `/srv/shop/${name}`);
      expect(commandFor(run(log, 'npm test', FAILED))).toMatch(/^[^\p{Cc}\u2028@…]{1,500}$/u);
    }),
    { numRuns: 30 },
  );
});
