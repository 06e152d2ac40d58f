import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewedOverview } from '../src/live/selectors.ts';
import { jsonOf, reportOn } from './support/run.ts';
import { scratchFile } from './support/scratch.ts';
import { screenOf } from './support/screen.ts';
import { anyLog } from './support/sessions.ts';

test('the timeline and report --at agree at every request', () => {
  fc.assert(
    fc.property(anyLog, (log) => {
      const path = scratchFile(log);
      const screen = screenOf(log, { path }).press('3', 'g');
      const count = reportOn(log, { path }).requests.length;
      for (let at = 1; at <= count; at++, screen.press('right')) {
        const state = screen.store.getState();
        expect(jsonOf(state.shown, viewedOverview(state))).toEqual(reportOn(log, { path, at }));
      }
      expect(screen.store.getState().cursor).toBeNull();
    }),
    { numRuns: 15 },
  );
});
