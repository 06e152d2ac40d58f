import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { register } from '../src/commands/hook/guard-mod.ts';
import { workplace } from './support/live.ts';
import { ctxtop } from './support/run.ts';
import { put } from './support/scratch.ts';

const answerTo = ({ home, cwd }, hook_event_name, fields) =>
  ctxtop(['hook'], { home, cwd, input: JSON.stringify({ hook_event_name, session_id: 'session-a', ...fields }) })
    .stdout;

function coldPlace(tokens = 300_000) {
  const place = workplace();
  place
    .log({ time: Date.now() - 9e6 })
    .fill(tokens)
    .saveIn(place.home);
  return place;
}

test('a compaction gets the instructions once', () => {
  const place = coldPlace();
  const instructions = answerTo(place, 'PreCompact');
  expect([instructions, answerTo(place, 'PreCompact', { custom_instructions: instructions })]).toEqual([
    expect.stringMatching(/^Keep /),
    '',
  ]);
});

test('the dumb zone is announced once each time that it is entered', () => {
  const place = workplace();
  const log = place.log();
  const after = (next) => next.saveIn(place.home) && answerTo(place, 'Stop').includes('systemMessage');
  expect([
    after(log.fill(150_000)),
    after(log.fill(210_000)),
    after(log.turn()),
    after(log.compact().turn()),
    after(log.fill(210_000)),
  ]).toEqual([false, true, false, false, true]);
});

test.each([
  [''],
  ['{'],
  ['{"hook_event_name":"Other"}'],
  ['{"hook_event_name":"PreCompact","transcript_path":"/absent"}'],
])('%j gets no answer and exit 0', (input) =>
  expect(ctxtop(['hook', '--unknown'], { input })).toMatchObject({ status: 0, stdout: '', stderr: '' }),
);

describe('the guard', () => {
  test('asks with the prices', () => {
    expect(JSON.parse(answerTo(coldPlace(), 'CtxtopGuard'))).toMatchObject({
      send: 'Send: $3.00, then $0.15 a request',
      compact: expect.stringMatching(/^Compact, then send: \$2\.45/),
    });
  });

  test.each([
    ['a cheap prompt', 60_000, {}, {}],
    ['a cache that the client knows to be warm', 300_000, {}, { is_cache_warm: true }],
    ['a higher threshold', 300_000, { '.config/ctxtop/config.json': { guardOver: 5 } }, {}],
    ['no threshold', 300_000, { '.config/ctxtop/config.json': { guardOver: false } }, {}],
    ['bad settings', 300_000, { '.config/ctxtop/config.json': '{' }, {}],
    ["another tool's guard", 300_000, { '.claude/settings.json': { enabledPlugins: { 'cache-tax@shop': true } } }, {}],
  ])('is silent for %s', (_name, tokens, files, fields) => {
    const place = coldPlace(tokens);
    for (const [name, content] of Object.entries(files)) put(join(place.home, name), content);
    expect(answerTo(place, 'CtxtopGuard', fields)).toBe('');
  });
});

describe("the guard's mod", () => {
  const ANSWER = JSON.stringify({
    question: 'Send it?',
    send: 'Send',
    compact: 'Compact',
    key: 'a',
    instructions: 'Keep.',
  });
  function modWith({ run = async () => ({ stdout: ANSWER }), choice = 'Cancel', compact = async () => {} }) {
    vi.stubGlobal('CTXTOP', ['ctxtop']);
    onTestFinished(() => vi.unstubAllGlobals());
    const [done, later] = [[], []];
    const client = {
      session: { id: async () => 'a', usage: async () => ({}), compact },
      process: { run },
      ui: { ask: async (_question, choices) => choices.find((own) => own.startsWith(choice)) },
      clock: { after: (_ms, work) => later.push(work) },
      prompt: {
        fill: async ({ text }) => done.push(`box: ${text}`),
        submit: async ({ text }) => done.push(`sent: ${text}`),
      },
    };
    let handler = null;
    register((_event, own) => {
      handler = own;
    });
    return async (prompt) => {
      await handler(client, { text: 'Go.', origin: { kind: 'composer' }, ...prompt }, ({ text }) =>
        done.push(`sent: ${text}`),
      );
      for (const work of later.splice(0)) await work();
      return done.splice(0);
    };
  }

  test.each([
    ['a scheduled prompt', {}, { origin: { kind: 'scheduled-trigger' } }],
    ['a queued prompt', {}, { turnId: 't' }],
    ['a missing or slow ctxtop', { run: () => Promise.reject(new Error('gone')) }, {}],
    ['a ctxtop that prints something else', { run: async () => ({ stdout: 'null' }) }, {}],
    ['the choice to send', { choice: 'Send' }, {}],
  ])('sends with %s', async (_name, client, prompt) => expect(await modWith(client)(prompt)).toEqual(['sent: Go.']));

  test('asks once', async () => {
    const submit = modWith({});
    expect([await submit(), await submit()]).toEqual([[], ['sent: Go.']]);
  });

  test('compacts and then sends, and gives the text back if that fails', async () => {
    expect(await modWith({ choice: 'Compact' })()).toEqual(['box: ', 'sent: Go.']);
    expect(await modWith({ choice: 'Compact', compact: () => Promise.reject(new Error('no')) })()).toEqual([
      'box: ',
      'box: Go.',
    ]);
  });
});
