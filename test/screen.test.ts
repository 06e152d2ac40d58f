import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { limitsAt } from '../src/analysis/plan-limits.ts';
import { review } from '../src/commands/report/run.ts';
import { reportPage } from '../src/commands/report/text.ts';
import { demoBoard } from '../src/demo/board.ts';
import { pageLines } from '../src/render/pages/page.ts';
import { lineText } from '../src/render/primitives/line.ts';
import { paint } from '../src/render/primitives/paint.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { screenOf, withEveryView } from './support/screen.ts';
import { anyLog } from './support/sessions.ts';

const KEYS = [...'1234567jjjkhlsz[]mMgGwyxa?/한', 'enter', 'enter', 'escape', 'tab', 'pageDown'];
const anySize = fc.record({
  width: fc.oneof(fc.integer({ min: 1, max: 45 }), fc.integer({ min: 40, max: 200 })),
  height: fc.integer({ min: 1, max: 60 }),
});
const UNSAFE = /[\p{Cc}\u202e]|NaN|undefined|Infinity/u;

function expectWithin(lines, width) {
  expect(lines.map(lineText).filter((text) => stringWidth(text) > width || UNSAFE.test(text))).toEqual([]);
}

test('after any keys, at any size, no line is wider than the terminal or has a control code', () => {
  fc.assert(
    fc.property(
      anyLog,
      fc.array(fc.tuple(fc.constantFrom(...KEYS), anySize), { minLength: 25, maxLength: 40 }),
      (log, steps) => {
        const screen = withEveryView(screenOf(log));
        for (const [key, size] of steps) {
          const lines = screen.press(key).lines(size);
          expect(lines.length).toBe(size.height);
          expectWithin(lines, size.width);
        }
      },
    ),
  );
});

test('no line of a report is wider than the page', () => {
  fc.assert(
    fc.property(anyLog, anySize, (log, { width }) => {
      const { shown, subagents } = withEveryView(screenOf(log)).store.getState();
      const report = {
        loaded: shown,
        overview: review(shown, shown.context.inputs, { now: log.time }),
        related: { subagents, missingSubagents: 2, sideCalls: [] },
        limits: limitsAt(demoBoard().board.plans[0].readings, demoBoard().now),
      };
      expectWithin(pageLines(reportPage(report, width, true), width), width);
    }),
  );
});

test.each([...'1234567?'])('with --ascii, the screen behind %s has no symbol', (key) => {
  const log = new ClaudeLog()
    .fill(210_000)
    .with({ model: 'claude-sonnet-5' })
    .turn('Switch.', { read: 0 })
    .compact()
    .fill(220_000);
  const lines = withEveryView(screenOf(log, { width: 160, height: 50 }))
    .press(key)
    .lines();
  expect(lines.map((line) => paint(line, { colorDepth: 1, isAscii: true })).join('\n')).toMatch(/^[ -~\n]+$/);
});

test('a clock that jumps back shows no more than the whole TTL', () => {
  const log = new ClaudeLog().turn();
  expect(screenOf(log, { now: log.time - 86_400_000 }).text).toContain('warm 1h left of 1h');
});
