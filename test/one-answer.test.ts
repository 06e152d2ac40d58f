import { appendFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findRows } from '../src/catalogue/find-rows.ts';
import { situationOf } from '../src/catalogue/status.ts';
import { readHistory } from '../src/commands/history/run.ts';
import { reportJson } from '../src/commands/report/json.ts';
import { review } from '../src/commands/report/run.ts';
import { reportPage } from '../src/commands/report/text.ts';
import { statusJson } from '../src/commands/statusline/json.ts';
import { HARNESSES } from '../src/harnesses/registry.ts';
import { hasConversation } from '../src/reading/conversation-test.ts';
import { inputsFor } from '../src/reading/loaded-session.ts';
import { foldByShortcut } from '../src/reading/present-fold.ts';
import { NO_RELATED_FILES } from '../src/reading/related-files.ts';
import { pageLines } from '../src/render/pages/page.ts';
import { lineText } from '../src/render/primitives/line.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { databaseIn, OpenCodeLog, openDatabase } from './support/opencode-log.ts';
import { ctxtop, invocationFor, reportOn, transcriptAt } from './support/run.ts';
import { put, scratchFile, scratchFolder } from './support/scratch.ts';
import { ANY_LOG, anyOpenCodeCourse, EACH_THAT_APPENDS } from './support/sessions.ts';

const reversed = (record) => Object.fromEntries(Object.entries(record).reverse());

/** Ways in which a line can differ from what a client writes. The first leaves it alone, and is the likeliest. */
const SPELLINGS = [
  ...Array(12).fill((record) => `${JSON.stringify(record)}\n`),
  (record) => `${JSON.stringify(reversed(record))}\n`,
  (record) => `${JSON.stringify(record, null, 1).replace(/\n */g, ' ')}\n`,
  (record) => `${JSON.stringify(record)}\r\n`,
  (record, pick) => `${JSON.stringify(record).slice(0, -2 - (pick % 400))}\n`,
  (record, pick) => JSON.stringify(record).slice(0, -2 - (pick % 400)),
];

const spelled = ({ records }, picks) =>
  Buffer.from(
    records
      .map((record, index) => {
        const pick = index > 1 ? (picks[index] ?? 0) : 0;
        return SPELLINGS[pick % SPELLINGS.length](record, pick >> 5);
      })
      .join(''),
  );

const anyPicks = fc.array(fc.nat(), { maxLength: 120, size: 'max' });

function statusOf(harness, key, { environment, preferences }, now) {
  const input = {
    session: { harness, key },
    policyIn: (cwd) => harness.policies(environment)({ id: '', key, cwd }),
    eventsAfter: () => [],
  };
  return statusJson(situationOf(input, environment, preferences, now), []);
}

async function expectOneAnswer(harness, log, path, home) {
  const invocation = invocationFor({ home });
  const { session, context, cache, advice, requests } = reportOn(log, { home, path });
  const { tokens, pendingTokens, measured, window, zone } = context;
  const calls = [...requests, ...transcriptAt(path).readWhole().session.sideCalls];
  const sum = (of) => calls.reduce((total, call) => total + of(call), 0);

  const [{ totals, causes }] = await readHistory(invocation, {});
  expect(totals).toMatchObject({
    requests: requests.length,
    unpricedRequests: session.unpricedRequests,
    promptTokens: sum((own) => own.contextTokens),
    cacheReadTokens: sum((own) => own.cacheReadTokens),
    outputTokens: sum((own) => own.outputTokens),
    lostTokens: sum((own) => own.miss?.lostTokens ?? 0),
  });
  expect(totals.costUsd).toBeCloseTo(session.costUsd ?? 0, 5);
  for (const [cause, { misses }] of causes) expect(misses).toBe(sum((own) => Number(own.miss?.cause === cause)));

  const { rows } = await findRows(invocation, { limit: Infinity, order: 'active' });
  expect(
    rows.map(({ id, title, figures }) => ({ id, title: title(), ...figures, cache: figures.cacheAt(log.time).state })),
  ).toMatchObject(
    tokens && hasConversation({ harness, key: path })
      ? [
          {
            id: session.id,
            title: session.title,
            model: session.model,
            tokens,
            isMeasured: measured,
            window,
            zone,
            cache: cache.state,
          },
        ]
      : [],
  );

  expect(statusOf(harness, path, invocation, log.time)).toEqual({
    schemaVersion: 1,
    ...{ tokens, pendingTokens, measured, window, zone },
    cache: { state: cache.state, expiresAt: cache.expiresAt },
    limits: [],
    advice: advice.map(({ id }) => id),
  });
}

function everyReportOf(loaded, now) {
  const overview = review(loaded, inputsFor(loaded, invocationFor()), { now });
  const report = { loaded, overview, related: NO_RELATED_FILES, limits: [] };
  return [reportJson(report), pageLines(reportPage(report, 120, true), 120).map(lineText)];
}

describe.each(EACH_THAT_APPENDS)('%s', (id, anyLog) => {
  const harness = HARNESSES.find((own) => own.id === id);

  test('the index says what the fold says, however the file is spelled and wherever a scan stopped', () =>
    fc.assert(
      fc.asyncProperty(anyLog, anyPicks, fc.array(fc.nat(), { maxLength: 5 }), async (log, picks, cuts) => {
        const [home, bytes] = [scratchFolder(), spelled(log, picks)];
        const path = log.saveIn(home);
        const start = bytes.indexOf('\n') + 1;
        let written = 0;
        writeFileSync(path, '');
        for (const cut of [
          ...cuts.map((pick) => start + (pick % (bytes.length - start))).sort((a, b) => a - b),
          bytes.length,
        ]) {
          appendFileSync(path, bytes.subarray(written, cut));
          written = cut;
          await expectOneAnswer(harness, log, path, home);
        }
      }),
    ));

  test.runIf(harness.createAbridger)("the report's shortcut gives what the whole fold gives", () => {
    let taken = 0;
    fc.assert(
      fc.property(anyLog, anyPicks, (log, picks) => {
        const path = scratchFile(spelled(log, picks));
        const loaded = foldByShortcut(harness, harness.sourceOf(path));
        if (!loaded) return;
        taken++;
        expect(everyReportOf(loaded, log.time)).toEqual(everyReportOf(transcriptAt(path).readWhole(), log.time));
      }),
      { numRuns: 3 * fc.readConfigureGlobal().numRuns },
    );
    expect(taken).toBeGreaterThan(20);
  });
});

test.each(['1.19.5', '2.2.5'])(
  'the index and a live fold say what a fresh fold says while OpenCode %s changes its rows',
  (version) =>
    fc.assert(
      fc.asyncProperty(anyOpenCodeCourse, async (course) => {
        const [home, log] = [scratchFolder(), new OpenCodeLog({ version }).turn('Start.')];
        const [database, key] = [openDatabase(home), `${databaseIn(home)}#${log.id}`];
        const live = transcriptAt(key);
        for (const change of course.slice(0, 12)) {
          change(log);
          log.writeTo(database);
          while (live.read(2000));
          expect(everyReportOf(live.loaded, log.time)).toEqual(everyReportOf(transcriptAt(key).readWhole(), log.time));
          await expectOneAnswer(live.loaded.harness, log, key, home);
        }
        database.close();
      }),
      { numRuns: fc.readConfigureGlobal().numRuns / 3 },
    ),
);

test('a scan goes on rightly after what it has forgotten: an old row again, and a rewind to the start of a long session', () =>
  fc.assert(
    fc.asyncProperty(ANY_LOG['claude-code'], fc.nat(), async (log, pick) => {
      const home = scratchFolder();
      const early = log.turn().mark();
      for (let count = 0; count < 80; count++) log.turn();
      const path = log.saveIn(home);
      for (const next of [
        () => log.turn(),
        () => log.note(log.records[pick % 20]).turn(),
        () => log.with(early).turn('Another way.'),
      ]) {
        appendFileSync(path, next().fresh());
        await expectOneAnswer(HARNESSES[0], log, path, home);
      }
    }),
    { numRuns: 8 },
  ));

describe('what the two ends of a file would get wrong', () => {
  const status = (path, home) =>
    ctxtop(['statusline', '--json'], { home, input: JSON.stringify({ transcript_path: path }) }).json;

  test('many short turns are not one long one', () => {
    const log = new ClaudeLog({ time: Date.now() - 900_000 });
    while (log.size < 550_000) log.say().read('a.ts', 5000).answer();
    expect(status(scratchFile(log)).advice).toEqual(['compact-dumb-zone']);
  });

  test('a last line of 9 MB hides nothing', () => {
    const log = new ClaudeLog({ time: Date.now() - 9_000_000 }).fill(250_000).say('A'.repeat(9e6), { isMeta: true });
    expect(status(scratchFile(log))).toMatchObject({ tokens: 250_000, cache: { state: 'cold' } });
  });

  test('with no usage at all, the size is an estimate', () => {
    const path = scratchFile(new ClaudeLog().turn('Hello.', { size: 0, read: 0, write: 0 }));
    expect(status(path)).toMatchObject({ measured: false, tokens: ctxtop([path, '--json']).json.context.tokens });
  });
});

test('the index keeps no result of a setting or a variable', () => {
  const home = scratchFolder();
  new ClaudeLog({ model: 'claude-sonnet-4-6' }).fill(140_000).saveIn(home);
  const read = (env) => [
    ctxtop(['history', '--json'], { home, env }).json.totals.dumbZoneRequests,
    ctxtop(['sessions', '--json'], { home, env }).json.sessions[0].window,
  ];
  expect([read(), read({ ANTHROPIC_MODEL: 'sonnet[1m]' })]).toEqual([
    [7, 200_000],
    [0, 1_000_000],
  ]);
  put(`${home}/.claude/settings.json`, { model: 'sonnet[1m]' });
  expect(read()).toEqual([0, 1_000_000]);
});

test('replay uses the window that the rest of the file proves', () => {
  const log = new ClaudeLog({ model: 'claude-opus-4-6' }).fill(165_000);
  const at = log.count;
  const report = reportOn(log.command('effort', 'Set effort level to low').fill(271_000), { at });
  expect(report.context).toMatchObject({ tokens: 165_000, window: 1_000_000 });
  expect(report.advice).toEqual([]);
});

test('the shortcut is not taken where a request that a compaction keeps did more than append', () => {
  const logWith = (shrink) => {
    const log = new ClaudeLog().fill(90_000).turn();
    const first = log.records.length;
    log
      .say()
      .read('a.ts', 3000)
      .answer({ size: log.size - shrink })
      .turn();
    const uuids = log.records.slice(first).map(({ uuid }) => uuid);
    return log.compact({ preservedMessages: { uuids } }).turn();
  };
  const isTaken = (log) => foldByShortcut(HARNESSES[0], HARNESSES[0].sourceOf(scratchFile(log))) !== null;
  expect([isTaken(logWith(0)), isTaken(logWith(40_000))]).toEqual([true, false]);
});
