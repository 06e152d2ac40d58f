import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { expect, test, vi } from 'vitest';
import { INDEX_FORMAT } from '../src/catalogue/index/entry.ts';
import { IndexFolder } from '../src/catalogue/index/index-folder.ts';
import { refreshIfReadable } from '../src/catalogue/index/refresh.ts';
import { runScans } from '../src/catalogue/index/scan-pool.ts';
import { SessionIndex } from '../src/catalogue/index/session-index.ts';
import { itemEntryOf } from '../src/catalogue/items/item-entry.ts';
import { listSessions } from '../src/catalogue/listing.ts';
import { readHistory } from '../src/commands/history/run.ts';
import { HARNESSES } from '../src/harnesses/registry.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { CodexLog } from './support/codex-log.ts';
import { ctxtop, invocationFor, transcriptAt } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';
import { demoLog, TOURS } from './support/tours.ts';

const [claudeCode] = HARNESSES;
const harnessNamed = (id) => HARNESSES.find((harness) => harness.id === id);

/** A scan of the log, as plain text with the file's own particulars left out. */
function storedTextOf(id, log) {
  const key = scratchFile(log);
  const { entry, checkpoint } = refreshIfReadable(
    new IndexFolder(scratchFolder()),
    { harness: harnessNamed(id), key },
    'opening',
  );
  const plain = (_name, value) =>
    value instanceof Map || value instanceof Set || ArrayBuffer.isView(value) ? [...value] : value;
  return JSON.stringify(
    [
      { ...entry, key: '', stamp: '' },
      { ...deserialize(serialize(checkpoint)), bookmark: '' },
    ],
    plain,
  );
}

const EVERY_TOUR = [...Object.entries(TOURS).map(([id, tour]) => [id, tour()]), ['claude-code', demoLog()]];

/** When this fails, raise INDEX_FORMAT and add the new digest. Users would otherwise keep entries of the old kind. */
const DIGESTS_BY_FORMAT = { 2: 'a23692cff6b3' };

test('what the index stores changes only with its format', () => {
  const hash = createHash('sha256');
  for (const [id, log] of EVERY_TOUR) {
    const { entry, flow } = itemEntryOf(transcriptAt(scratchFile(log)).readWhole(), '');
    hash.update(storedTextOf(id, log) + JSON.stringify([{ ...entry, key: '' }, flow]));
  }
  expect(hash.digest('hex').slice(0, 12)).toBe(DIGESTS_BY_FORMAT[INDEX_FORMAT]);
});

test.each(EVERY_TOUR)('it stores no conversation text of %s', (id, log) => {
  expect(storedTextOf(id, log)).not.toMatch(/oak|totals|checkout|All set|npm test|Go on|a\.ts/i);
});

test('a scan reads only what was appended, and all of a file that was changed in place', () => {
  const [folder, log] = [new IndexFolder(scratchFolder()), new ClaudeLog().fill(100_000)];
  const session = { harness: claudeCode, key: scratchFile(log) };
  const abridge = vi.fn(() => null);
  const counted = { ...session, harness: { ...claudeCode, createAbridger: () => abridge } };
  const linesRead = (text) => {
    writeFileSync(session.key, text);
    abridge.mockClear();
    const { entry } = refreshIfReadable(folder, counted, 'calls');
    return [abridge.mock.calls.length, entry.standing.latest.contextTokens];
  };
  expect(linesRead(String(log))).toEqual([log.records.length, 100_000]);
  expect(linesRead(String(log.turn('More.', { size: 101_000 })))).toEqual([2, 101_000]);
  expect(linesRead(String(log).replace('"input_tokens":2,', '"input_tokens":9,'))).toEqual([
    log.records.length,
    101_000,
  ]);
});

test('it clears the entries of deleted sessions, dead drafts and earlier formats, and nothing else', () => {
  const home = scratchFolder();
  const [cache, index] = [join(home, '.cache/ctxtop'), join(home, `.cache/ctxtop/index-${INDEX_FORMAT}`)];
  const [gone] = ['gone', 'kept'].map((id) => new ClaudeLog({ id }).turn().saveIn(home));
  ctxtop(['statusline'], { home, input: JSON.stringify({ transcript_path: scratchFile(new ClaudeLog().turn()) }) });
  ctxtop(['history'], { home });
  const others = ['history.bin', 'index-0/a', 'index-999/a'].map((name) => put(join(cache, name), ''));
  const drafts = ['dead.tmp', 'live.tmp'].map((name) => put(join(index, name), ''));
  utimesSync(drafts[0], 1, 1);
  rmSync(gone);
  ctxtop(['sessions'], { home });
  expect([...others, ...drafts].map(existsSync)).toEqual([false, false, true, false, true]);
  const entries = readdirSync(index).filter((name) => name.startsWith('claude-code'));
  expect(entries.map((name) => readFileSync(join(index, name), 'latin1').includes('gone.jsonl'))).toEqual([
    false,
    false,
  ]);
});

test('threads give each session once, and what one thread gives', async () => {
  const keys = Array.from({ length: 120 }, (_, count) =>
    scratchFile(count ? new ClaudeLog().fill(60_000 + count) : 'junk\n'),
  );
  const scanned = async (bytes) => {
    const results = [];
    const jobs = { cacheFolder: scratchFolder(), need: 'sizes', sessions: keys.map((key) => ['claude-code', key]) };
    await runScans(jobs, bytes, (result) => results.push(result));
    return results.sort(([a], [b]) => a - b);
  };
  const alone = await scanned(1);
  expect(alone.map(([job, entry]) => entry && entry.sizes.windowTokens - job)).toEqual([
    null,
    ...Array(119).fill(60_000),
  ]);
  expect(await scanned(1e12)).toEqual(alone);
});

test('a mistake in our own code is not passed off as a file that cannot be read', async () => {
  const home = scratchFolder();
  new ClaudeLog().turn().saveIn(home);
  const broken = vi.spyOn(claudeCode, 'createScanner').mockReturnValue({ read: (record) => record.no.such });
  await expect(readHistory(invocationFor({ home }), {})).rejects.toThrow(TypeError);
  broken.mockRestore();
});

test("a session's cost includes its subagents, also where the list is cut short", () => {
  const home = scratchFolder();
  const path = new ClaudeLog({ time: Date.now() - 9e6 }).turn().wait(8000).turn().saveIn(home);
  const everyRow = { isSidechain: true, agentId: 'h', sessionId: 'session-a' };
  const helper = put(
    path.replace('.jsonl', '/subagents/agent-h.jsonl'),
    new ClaudeLog({ id: 'h', everyRow }).fill(60_000),
  );
  utimesSync(helper, Date.now() / 1000 - 8000, Date.now() / 1000 - 8000);
  for (const id of ['b', 'c', 'd'])
    utimesSync(
      new ClaudeLog({ id, time: Date.now() - 5e6 }).turn().saveIn(home),
      Date.now() / 1000 - 4000,
      Date.now() / 1000 - 4000,
    );
  const { session, subagents } = ctxtop([path, '--json'], { home }).json;
  const [row] = ctxtop(['sessions', '--json', '--limit', '1'], { home }).json.sessions;
  expect(row.costUsd).toBeCloseTo(session.costUsd + subagents[0].costUsd, 5);
});

test('a fork that was read without its base is read again once the base is there', () => {
  const home = scratchFolder();
  const base = new CodexLog().turn('Count the baskets.');
  const { ordinal, total } = base;
  const meta = { history_base: { thread_id: 'thread-a', end_ordinal_exclusive: ordinal } };
  new CodexLog({ id: 'thread-b', ordinal, total, meta }).turn().saveIn(home);
  const listed = () => ctxtop(['sessions', '--json'], { home }).json.sessions.find(({ id }) => id === 'thread-b');
  expect(listed().title).toBe('Go on.');
  base.saveIn(home);
  expect(listed().title).toBe('Count the baskets.');
});

test('a session that another process has read since is no longer unreadable', async () => {
  const home = scratchFolder();
  const invocation = invocationFor({ home });
  const log = new ClaudeLog().turn();
  const index = new SessionIndex(invocation.environment);
  const isUnreadable = async () => {
    const { sessions } = listSessions(invocation);
    await index.update(sessions, 'calls');
    return index.isUnreadable(sessions[0]);
  };
  put(log.saveIn(home), 'junk\n');
  expect(await isUnreadable()).toBe(true);
  log.saveIn(home);
  ctxtop(['history'], { home });
  expect(await isUnreadable()).toBe(false);
});
