import fc from 'fast-check';
import { ClaudeLog, prose } from './claude-log.ts';
import { CodexLog } from './codex-log.ts';
import { CopilotLog } from './copilot-log.ts';
import { GeminiLog, toolResponse } from './gemini-log.ts';
import { OpenCodeLog } from './opencode-log.ts';
import { PiLog } from './pi-log.ts';

const NAMES = ['a.ts', 'src/b.ts', '결제/장바구니.ts', '🛒👩‍👩‍👧.md', 'x\u001b[2J\u009b\u202e.ts'];

/** What every client's log can do. */
const COMMON_STEPS = {
  turn: (log, n) => log.say(`Step ${n} ${NAMES[n % 5]}`).answer(),
  jump: (log, n) => log.say().answer({ size: log.size + n * 9 }),
  shrink: (log, n) => log.say().answer({ size: Math.max(50, log.size - n * 3), read: 0 }),
  idle: (log, n) =>
    Object.assign(log, { time: log.time + n * 1000 })
      .say('Back.')
      .answer({ read: 0 }),
  prompt: (log) => log.say(),
  miss: (log, n) => log.say().answer({ read: Math.max(0, log.size - n * 2 - 10) }),
};

const CLAUDE_STEPS = {
  read: (log, n) => log.read(NAMES[n % 5], n),
  fail: (log, n) => log.tool('Bash', { command: 'npm test' }, n, { fails: true }),
  think: (log, n) =>
    log.say().answer({
      content: [
        { type: 'thinking', thinking: '', signature: 's'.repeat(n) },
        { type: 'text', text: 'So.' },
      ],
      output: n,
    }),
  compact: (log) => log.compact(),
  keep: (log) => log.compact({ preservedMessages: { uuids: [log.parent] } }),
  rewind: (log, n, marks) => log.with(marks[n % marks.length]).say('Another way.'),
  retry: (log, n, marks) => log.with(marks[n % marks.length]).answer(),
  model: (log, n) => log.with({ model: ['claude-opus-5', 'claude-sonnet-4-5', 'acme-1'][n % 3], cached: 0 }),
  listing: (log, n) => log.attach({ type: 'skill_listing', content: prose(n / 4) }),
  instructions: (log, n) => log.attach({ type: 'instructions', files: [{ path: '/a.md', content: prose(n / 4) }] }),
  snapshot: (log, n) =>
    log.attach({ type: 'prompt_snapshot', systemPrompt: [prose(900)], tools: [{ name: `tool${n % 3}` }] }),
  clear: (log, n) =>
    log.add({
      type: 'system',
      subtype: 'microcompact_boundary',
      microcompactMetadata: { compactedToolIds: [`call-${n % (log.count + 1)}`] },
    }),
  rewrite: (log, n) => log.note(log.records[n % log.records.length]),
  title: (log, n) => log.note({ type: 'ai-title', aiTitle: `Title ${NAMES[n % 5]}` }),
  interrupt: (log) => log.say('[Request interrupted by user]'),
};

const CODEX_STEPS = {
  read: (log, n) => log.run(`cat ${NAMES[n % 5]}`, n, { reasoning: n % 3 ? 0 : n }),
  fail: (log, n) => log.run('npm test', n, { status: 'Process exited with code 1' }),
  compact: (log) => log.compact(),
  rewind: (log, n) => log.add('event_msg', { type: 'thread_rolled_back', num_turns: 1 + (n % 3) }),
  model: (log, n) => Object.assign(log, { model: ['gpt-5.6-sol', 'gpt-5.5', 'acme-1'][n % 3] }),
  listing: (log, n) => log.inject('developer', `<skills_instructions>${prose(n / 4)}`),
  interrupt: (log) => log.add('event_msg', { type: 'turn_aborted' }),
};

const anyMessage = (log, n) => log.records.filter((record) => record.type).at(-1 - (n % 4)) ?? {};

const GEMINI_STEPS = {
  read: (log, n) => log.read(NAMES[n % 5], n),
  compact: (log, n) => Object.assign(log.say(`<state_snapshot>${prose(n / 4)}</state_snapshot>`), { size: 14_000 }),
  rewind: (log, n) => log.add({ $rewindTo: anyMessage(log, n).id }),
  mask: (log, n) =>
    log.add({
      $patch: { id: anyMessage(log, n).id, content: [toolResponse(`call${log.count - (n % 2)}`, 'Masked.')] },
    }),
  remove: (log, n) => log.add({ $patch: { removeIds: [anyMessage(log, n).id] } }),
  model: (log, n) => Object.assign(log, { model: ['gemini-3.8-flash', 'gemini-2.5-pro'][n % 2] }),
  title: (log, n) => log.add({ $set: { summary: `Title ${n}` } }),
};

const MODELS = [
  { provider: 'anthropic', model: 'claude-opus-5' },
  { provider: 'openai', model: 'gpt-5.5' },
  { provider: 'local', model: 'acme-1' },
];
const THREAD_STEPS = {
  read: (log, n) => log.read(NAMES[n % 5], n),
  model: (log, n) => log.with(MODELS[n % 3]),
};

const anyEntry = (log, n) => log.records.slice(1).at(-1 - (n % 9))?.id ?? log.parent;

const PI_STEPS = {
  ...THREAD_STEPS,
  compact: (log, n) => log.compact(anyEntry(log, n)),
  rewind: (log, n) => log.with({ parent: anyEntry(log, n) }).say('Another way.'),
  system: (log, n) => log.system({ [`section${n % 2}`]: prose(n / 4) }, [{ name: `tool${n % 3}` }]),
  edit: (log, n) => log.add('context_edit', { targetId: anyEntry(log, n), replacement: n % 2 ? null : 'Short.' }),
  renew: (log) => log.renew(),
  interrupt: (log) => log.say().answer({ stopReason: 'aborted' }),
  title: (log, n) => log.add('session_info', { name: `Title ${NAMES[n % 5]}` }),
};

const COPILOT_STEPS = {
  ...THREAD_STEPS,
  compact: (log, n) => log.compact(() => n % 2 && log.read('a.ts', n)),
  system: (log, n) => log.add('session.resume').system(prose(n / 4)),
  tools: (log, n) => log.with({ tools: 10 + (n % 9) }),
  ask: (log) => log.call('bash', { command: 'npm test' }).add('permission.requested'),
  interrupt: (log) => log.add('abort'),
};

const OPENCODE_STEPS = {
  ...COMMON_STEPS,
  ...THREAD_STEPS,
  compact: (log, n) => log.say().compact(log.records.at(-1 - (n % 4))?.info.id),
  rewind: (log, n) =>
    log
      .turn()
      .turn()
      .undo(1 + (n % 2)),
  redo: (log) => log.with({ revert: undefined }),
  prune: (log) => log.prune(),
  crash: (log, n) => log.say().read('a.ts', n).unfinish(),
  title: (log, n) => log.with({ title: `Title ${NAMES[n % 5]}` }),
  read: (log, n) => log.say().read(NAMES[n % 5], n),
};

const anySteps = (steps) =>
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(steps)), fc.integer({ min: 1, max: 9000 })), {
    maxLength: 30,
    size: 'max',
  });

/** OpenCode changes its rows in place, so its course is given as the changes to make to a log. */
export const anyOpenCodeCourse = anySteps(OPENCODE_STEPS).map((course) =>
  course.map(
    ([name, amount]) =>
      (log) =>
        OPENCODE_STEPS[name](log, amount),
  ),
);

function anyCourse(start, own) {
  const steps = { ...COMMON_STEPS, ...own };
  return fc.tuple(fc.nat(), anySteps(steps)).map(([pick, course]) => {
    const log = start(pick).say('Start.').answer();
    const marks = [];
    for (const [name, amount] of course) {
      if (log.records.at(-1).type === 'assistant') marks.push(log.mark());
      steps[name](log, amount, marks);
    }
    return log;
  });
}

/** By harness: any course that a session can take, including usage that fits nothing on record. */
export const ANY_LOG = {
  'claude-code': anyCourse(() => new ClaudeLog(), CLAUDE_STEPS),
  codex: anyCourse((pick) => new CodexLog({ style: ['record', 'countFirst', 'countLast'][pick % 3] }), CODEX_STEPS),
  'gemini-cli': anyCourse(() => new GeminiLog(), GEMINI_STEPS),
  opencode: anyCourse(() => new OpenCodeLog(), OPENCODE_STEPS),
  copilot: anyCourse(() => new CopilotLog(), COPILOT_STEPS),
  pi: anyCourse(() => new PiLog(), PI_STEPS),
};

export const anyLog = fc.oneof(...Object.values(ANY_LOG));

/** For `describe.each`. */
export const EACH_HARNESS = Object.entries(ANY_LOG);
export const EACH_THAT_APPENDS = EACH_HARNESS.filter(([id]) => id !== 'opencode');
