import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createAbridger } from '../src/harnesses/claude-code/abridge.ts';
import { timeOf } from '../src/text/json-values.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { ctxtop } from './support/run.ts';
import { scratchFolder } from './support/scratch.ts';

const SCALARS = `type uuid parentUuid isSidechain agentId sessionId cwd version gitBranch timestamp requestId requestRef
  requestedModel effort promptCacheRequested`.split(/\s+/);
const scalarsOf = (row) => SCALARS.map((key) => [key, row[key]]);

function* withEachKeyMoved(record) {
  const entries = Object.entries(record);
  for (const [from, entry] of entries.entries())
    for (const to of entries.keys()) yield Object.fromEntries(entries.toSpliced(from, 1).toSpliced(to, 0, entry));
}

test('wherever a client puts a key, a row is abridged to the same values or is declined', () => {
  const { records } = new ClaudeLog({ everyRow: { isSidechain: true, agentId: 'helper' } })
    .say()
    .read('a.ts', 500)
    .attach({ type: 'todo' }, 'Nothing.');
  const sent = { requestId: 'req', requestRef: 'ref', requestedModel: 'opus[1m]', promptCacheRequested: true };
  const { parentUuid, isSidechain, message, ...rest } = records[1];
  records[1] = { parentUuid, isSidechain, message, ...sent, ...rest, effort: 'high', gitBranch: 'main' };
  for (const record of records.slice(1)) {
    expect(createAbridger()(JSON.stringify(record))).not.toBe(null);
    for (const moved of withEachKeyMoved(record))
      expect(scalarsOf(createAbridger()(JSON.stringify(moved)) ?? moved)).toEqual(scalarsOf(moved));
  }
});

test("a tool's result that is followed by typed text is left to the parser", () => {
  const row = new ClaudeLog().say().read('a.ts', 500).records.at(-1);
  row.message.content.push({ type: 'text', text: '[Request interrupted by user for tool use]' });
  expect(createAbridger()(JSON.stringify(row))).toBe(null);
});

test('a note with millions of escapes costs the session nothing', () => {
  const home = scratchFolder();
  const log = new ClaudeLog().turn();
  log.records.push({ type: 'queue-operation', content: 'a\n'.repeat(4e6) });
  log.turn('More.', { size: 30_000 }).saveIn(home);
  expect(ctxtop(['history', '--json'], { home }).json.totals.requests).toBe(2);
});

test("a subagent's result is left to the parser, which reads its id", () => {
  const row = new ClaudeLog().say().read('a.ts', 500).records.at(-1);
  const abridged = (toolUseResult) => createAbridger()(JSON.stringify({ ...row, toolUseResult }));
  expect([abridged({ status: 'completed', agentId: 'a1' }), abridged({ status: 'done' })?.type]).toEqual([
    null,
    'user',
  ]);
});

test('a time is what Date.parse makes of it, whichever came before', () => {
  const near = fc.integer({ min: 0, max: 200_000 }).map((ms) => new Date(1.8e12 + ms).toISOString());
  const odd = fc.constantFrom('2027-13-01T00:00:00.000Z', '2027-01-04T09:00:61.000Z', '2027-01-04T09:00:00+01:00', '');
  fc.assert(fc.property(fc.oneof(near, odd), (text) => timeOf(text) === (Date.parse(text) || null)));
});
