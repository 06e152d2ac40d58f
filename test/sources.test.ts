import { appendFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { FileCensus } from '../src/platform/file-census.ts';
import { jsonLines } from '../src/sources/json-lines.ts';
import { listSource } from '../src/sources/record-list.ts';
import { GeminiLog } from './support/gemini-log.ts';
import { ctxtop } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';
import { screenOf } from './support/screen.ts';

test.each([0, 1, 2, 300])('a document that is caught after %i bytes is read once it is whole', (length) => {
  const log = new GeminiLog().say().answer({ size: 21_000 });
  const path = scratchFile(log.toDocument().slice(0, length), 'json');
  const screen = screenOf(log, { path });
  const after = (text) => {
    writeFileSync(path, text);
    screen.feed.read();
    return screen.text;
  };
  expect(screen.text).toContain('A session is starting');
  expect(after(log.toDocument())).toContain('21.0k /');
  const longer = log.say().answer({ size: 34_000 }).toDocument();
  expect(after(longer.slice(0, length))).toContain('21.0k /');
  expect(after(longer)).toContain('34.0k /');
});

test('a report on half a document says so', () => {
  const { status, stderr } = ctxtop([scratchFile('{\n  "sessionId": "a",', 'json')]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('is not a whole transcript')]);
});

test('a stream goes on from its bookmark, and each position reads back its record', () => {
  const source = jsonLines(scratchFile('{"n":1}\nbroken\n{"n":2}'));
  const seen = [];
  const keep = (record, position) => seen.push([record.n, source.recordAt(position).n]);
  const first = source.open();
  first.read(keep);
  appendFileSync(source.key, '\n{"n":3}\n{"n"');
  const second = source.open(first.bookmark());
  expect([second.read(keep), second.damagedRecords, second.remainder]).toEqual(['appended', 1, 'partial']);
  expect(seen).toEqual([
    [1, 1],
    [2, 2],
    [3, 3],
  ]);
});

test('a census sees new and active files at once, and an old one on a hint or within minutes', () => {
  const folder = scratchFolder();
  const touch = (name, secondsAgo) => {
    const time = Date.now() / 1000 - secondsAgo;
    utimesSync(put(join(folder, name), ''), time, time);
  };
  const census = new FileCensus();
  const newest = () => census.newestUnder(folder, () => true, 1)[0].path.slice(folder.length + 1);
  for (const name of ['old', 'older']) touch(name, 9000);
  touch('active', 50);
  expect(newest()).toBe('active');
  touch('new', 40);
  expect(newest()).toBe('new');
  touch('active', 30);
  touch('old', 20);
  touch('older', 10);
  expect(newest()).toBe('active');
  census.hint(join(folder, 'old'));
  expect(newest()).toBe('old');
  vi.useFakeTimers({ now: Date.now() + 100_000 });
  expect(newest()).toBe('older');
  vi.useRealTimers();
});

test('the index does not keep the figures of a document that is now broken', () => {
  const home = scratchFolder();
  const document = new GeminiLog().say().answer().toDocument();
  const path = put(join(home, '.gemini/tmp/shop/chats/session-a.json'), document);
  const requests = () => ctxtop(['history', '--json'], { home }).json.totals.requests;
  expect(requests()).toBe(1);
  writeFileSync(path, document.slice(0, 300));
  expect(requests()).toBe(0);
});

test('a list whose read failed halfway is read again from its start', () => {
  const recordAt = (index) => {
    if (index) throw new Error('busy');
    return [{}, 1];
  };
  const snapshot = () => ({ header: () => ({}), basis: '', versions: ['a', 'b'], recordAt, isUnfinished: () => false });
  const stream = listSource({ stamp: () => ({ token: 't' }), snapshot }).open();
  expect(() => stream.read(() => {})).toThrow('busy');
  expect(stream.read(() => {})).toBe('replaced');
});
