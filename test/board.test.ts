import { spawn } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { activityOf } from '../src/analysis/activity.ts';
import { demoBoard } from '../src/demo/board.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { workplace } from './support/live.ts';
import { ctxtop, transcriptAt } from './support/run.ts';
import { put, scratchFile } from './support/scratch.ts';
import { screenOf, withEveryView } from './support/screen.ts';

/** A process to stand for a client. */
function clientPid() {
  const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)']);
  onTestFinished(() => child.kill());
  return child.pid;
}

function addWorktree(repository, folder, branch) {
  const record = join(repository, '.git/worktrees/one');
  put(join(folder, '.git'), `gitdir: ${record}\n`);
  put(join(record, 'gitdir'), `${join(folder, '.git')}\n`);
  put(join(record, 'HEAD'), `ref: refs/heads/${branch}\n`);
  return folder;
}

const order = (text, ...names) => names.toSorted((a, b) => text.indexOf(a) - text.indexOf(b)).join();

test('several sessions come, need the user, enter the dumb zone and go, and two boards notify once between them', async () => {
  const { home, cwd, log, register, open } = workplace();
  const tree = addWorktree(cwd, join(home, 'gifts'), 'gift-cards');
  const [first, second] = [
    log({ id: 'first', time: Date.now() - 200_000 }).fill(60_000, 'Mend the basket.'),
    log({ id: 'second', cwd: tree }).fill(120_000, 'Add gift cards.'),
  ];
  const [pids, paths] = [
    [clientPid(), clientPid(), clientPid()],
    [first.saveIn(home), second.saveIn(home)],
  ];
  register('first', pids[0], { status: 'busy' });
  register('second', pids[1], { cwd: tree });
  const boards = [open(['board'], { columns: 160 }), open(['board'], { cwd: home })];
  const [board] = boards;
  const [notes, titles] = [[], []];
  for (const { emulator } of boards) emulator.parser.registerOscHandler(9, (text) => notes.push(text) > 0);
  board.emulator.onTitleChange((title) => titles.push(title));
  const allShow = (expected) => Promise.all(boards.map((own) => own.shows(expected)));
  await allShow(/waiting for the model[\s\S]*shop gift-cards.*120\.0k[\s\S]*if cold/);

  second.say().answer({ content: [{ type: 'tool_use', id: 'push', name: 'Bash', input: { command: 'git push' } }] });
  appendFileSync(paths[1], second.fresh());
  register('second', pids[1], {
    cwd: tree,
    status: 'waiting',
    waitingFor: 'permission prompt',
    statusUpdatedAt: Date.now(),
  });
  await allShow(/NEEDS YOU <1m +shop gift-cards[\s\S]*permission prompt: Bash git push[\s\S]*working/);
  expect(titles.at(-1)).toBe('1 needs you · ctxtop: 2 running');

  appendFileSync(paths[0], first.fill(210_000).fresh());
  await allShow('210.0k');
  await board.shows(() => notes.length >= 2);
  expect(notes).toEqual([
    'ctxtop: shop "Add gift cards." needs you: permission prompt.',
    'ctxtop: shop "Mend the basket." has entered the dumb zone, at 210.0k tokens.',
  ]);

  board.type('j\r');
  await board.shows(/Mend the basket.*\$\d.*working[\s\S]*210\.0k \/[\s\S]*NEEDS YOU +shop "Add gift cards."/);
  board.type('\u001b');
  await board.shows('2 running');

  register('third', pids[2]);
  await board.shows(/3 running[\s\S]*New session/);
  log({ id: 'third' }).turn('Write the notes.').saveIn(home);
  register('third', pids[2], { status: 'busy' });
  await board.shows((text) => text.includes('Write the notes.') && !text.includes('New session'));
  rmSync(join(home, `.claude/sessions/${pids[1]}.json`));
  process.kill(pids[0]);
  await board.shows(/1 running[\s\S]*Recent +2 sessions/);
}, 60_000);

test('while the cursor is moving, a session that comes to need the user does not move the rows', () => {
  const screen = withEveryView(screenOf(new ClaudeLog().turn(), { now: Date.now() })).press('6', 'j', 'j');
  const { board } = demoBoard();
  const cards = board.cards.map((card) =>
    card.row.branch === 'pricing-page' ? { ...card, activity: { state: 'waiting', since: 0, waitingFor: '' } } : card,
  );
  screen.store.setState({ board: { ...board, cards } });
  expect(order(screen.text, 'pricing-page', 'rate-limits')).toBe('rate-limits,pricing-page');
  const selected = screen.text.match(/▌.* (shop \S+|infra \S+)/)[1];
  screen.store.setState({ now: Date.now() + 6000 });
  expect(order(screen.text, 'pricing-page', 'rate-limits')).toBe('pricing-page,rate-limits');
  expect(screen.text).toMatch(new RegExp(`▌.* ${selected}`));
});

test('Codex is working from the start of a turn to its end, unless an earlier process began it', () => {
  const log = new CodexLog().say();
  const stateOf = (startedAt) =>
    activityOf({ startedAt }, transcriptAt(scratchFile(log)).readWhole().session.present().turn).state;
  expect([stateOf(0), stateOf(log.time + 5000)]).toEqual(['working', 'idle']);
  log.answer().add('event_msg', { type: 'task_complete' });
  expect(stateOf(0)).toBe('idle');
});

test('sessions gives each state, project and branch, and can put the most expensive first', () => {
  const { home, cwd, log, register } = workplace();
  const gone = join(cwd, '.claude/worktrees/gone');
  log({ id: 'dear', cwd: gone, everyRow: { gitBranch: 'old-work' }, time: Date.now() - 900_000 })
    .fill(150_000)
    .saveIn(home);
  log({ id: 'held', cwd: addWorktree(cwd, join(home, 'tree'), 'feature') })
    .turn()
    .saveIn(home);
  new CodexLog({ id: 'codex', cwd, meta: { git: { branch: 'trunk' } }, time: Date.now() - 60_000 })
    .say()
    .answer()
    .saveIn(home);
  register('held', process.pid, { status: 'waiting' });
  const listed = (...args) =>
    ctxtop(['sessions', '--json', ...args], { home }).json.sessions.map(({ id, state, project, branch }) => [
      id,
      state,
      project,
      branch,
    ]);
  expect(listed()).toEqual([
    ['codex', null, cwd, 'trunk'],
    ['held', 'waiting', cwd, 'feature'],
    ['dear', 'ended', cwd, 'old-work'],
  ]);
  expect([listed('--sort', 'cost', '--limit', '1'), listed('--running')].map((rows) => rows.map(([id]) => id))).toEqual(
    [['dear'], ['held']],
  );
  expect(ctxtop(['history', '--json'], { home }).json.projects.map((project) => project.cwd)).toEqual([cwd]);
  expect(ctxtop(['board'], { home }).stdout).toMatch(/^Id.*\nheld .*\n$/);
});

test("the header's cost has the session's subagents in it, as sessions does", async () => {
  const { home, log, open } = workplace();
  const path = log().fill(60_000).saveIn(home);
  put(
    path.replace('.jsonl', '/subagents/agent-a.jsonl'),
    log({ id: 'helper', everyRow: { isSidechain: true, agentId: 'a', sessionId: 'session-a' } }).fill(90_000),
  );
  const [{ costUsd }] = ctxtop(['sessions', '--json'], { home }).json.sessions;
  expect(costUsd).toBeGreaterThan(2 * ctxtop(['report', path, '--json'], { home }).json.session.costUsd);
  await open().shows((text) => text.split('\n')[0].includes(`$${costUsd.toFixed(2)}`));
});
