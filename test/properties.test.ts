import { appendFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeContext } from '../src/analysis/context.ts';
import { overviewAt } from '../src/analysis/overview.ts';
import { inputsFor } from '../src/reading/loaded-session.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { invocationFor, jsonOf, reportOn, transcriptAt } from './support/run.ts';
import { scratchFile } from './support/scratch.ts';
import { EACH_HARNESS, EACH_THAT_APPENDS } from './support/sessions.ts';

const sum = (list) => list.reduce((total, entry) => total + entry.tokens, 0);

function reportOfTranscript(transcript, now) {
  const loaded = transcript.readWhole();
  const inputs = inputsFor(loaded, invocationFor());
  return jsonOf(loaded, overviewAt(describeContext(loaded.session, inputs), now));
}

describe.each(EACH_HARNESS)('%s', (_harness, anyLog) => {
  test('the breakdown adds up to what the provider measured, at any request', () => {
    fc.assert(
      fc.property(anyLog, fc.nat(), (log, pick) => {
        const at = (pick % reportOn(log).requests.length) + 1;
        for (const { context, requests } of [reportOn(log), reportOn(log, { at })]) {
          expect(sum(context.categories)).toBe(context.tokens);
          for (const { id, tokens } of context.categories)
            expect(sum(context.items.filter((item) => item.category === id))).toBe(tokens);
          expect(context.items.filter((item) => !Number.isInteger(item.tokens) || item.tokens < 0)).toEqual([]);
          if (context.measured) expect(context.tokens).toBe(requests.at(-1).contextTokens);
        }
      }),
    );
  });
});

describe.each(EACH_THAT_APPENDS)('%s', (_harness, anyLog) => {
  test('a file that arrives in arbitrary pieces reads as it does whole', () => {
    fc.assert(
      fc.property(anyLog, fc.array(fc.nat(), { maxLength: 25 }), (log, picks) => {
        const bytes = Buffer.from(String(log));
        const path = scratchFile('');
        const transcript = transcriptAt(path);
        let written = 0;
        for (const cut of [...picks.map((pick) => pick % bytes.length).sort((a, b) => a - b), bytes.length]) {
          appendFileSync(path, bytes.subarray(written, cut));
          written = cut;
          transcript.read();
          transcript.session.present();
        }
        expect(reportOfTranscript(transcript, log.time)).toEqual(reportOfTranscript(transcriptAt(path), log.time));
      }),
    );
  });
});

test('a file that is rewritten in place, and no shorter, is read again', () => {
  const transcript = transcriptAt(scratchFile(new ClaudeLog().turn('First.', { size: 21_000 })));
  transcript.read();
  writeFileSync(
    transcript.source.key,
    String(new ClaudeLog().turn('Other.', { size: 22_000 }).turn('More.', { size: 23_000 })),
  );
  transcript.read();
  expect(transcript.session.requests.map((request) => request.contextTokens)).toEqual([22_000, 23_000]);
});
