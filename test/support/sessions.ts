import fc from 'fast-check';
import { ClaudeLog, prose } from './claude-log.ts';
import { CodexLog } from './codex-log.ts';
import { GeminiLog, toolResponse } from './gemini-log.ts';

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

function anyCourse(start, own) {
  const steps = { ...COMMON_STEPS, ...own };
  const anyStep = fc.tuple(fc.constantFrom(...Object.keys(steps)), fc.integer({ min: 1, max: 9000 }));
  return fc.tuple(fc.nat(), fc.array(anyStep, { maxLength: 30, size: 'max' })).map(([pick, course]) => {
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
};

export const anyLog = fc.oneof(...Object.values(ANY_LOG));

/** For `describe.each`. */
export const EACH_HARNESS = Object.entries(ANY_LOG);
