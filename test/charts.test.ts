import fc from 'fast-check';
import { expect, test } from 'vitest';
import { axisFor, axisLabel } from '../src/render/panels/axis.ts';
import { drawZoneRuler } from '../src/render/panels/zone-ruler.ts';
import { lineText } from '../src/render/primitives/line.ts';
import { parseTokens } from '../src/settings/amounts.ts';
import { ClaudeLog } from './support/claude-log.ts';
import { screenOf } from './support/screen.ts';

test('an axis holds its peak, wastes under half, and its labels are exact and short', () => {
  const holds = (peak, rows) => {
    const { tokensPerRow, rowsPerLabel } = axisFor(peak, rows);
    expect(tokensPerRow * rows).toBeGreaterThanOrEqual(peak - 1e-6);
    expect(tokensPerRow * rows).toBeLessThanOrEqual(2 * peak + 1e-6);
    for (let row = rowsPerLabel; row < rows; row += rowsPerLabel) {
      expect(parseTokens(axisLabel(row * tokensPerRow))).toBeCloseTo(row * tokensPerRow);
      expect(axisLabel(row * tokensPerRow).length).toBeLessThan(5);
    }
  };
  fc.assert(fc.property(fc.integer({ min: 2000, max: 2_000_000 }), fc.integer({ min: 2, max: 30 }), holds), {
    seed: 16,
    numRuns: 2000,
  });
});

test('the ruler gives each zone its share of the width, and names those that have room', () => {
  const ruler = (span, width) => drawZoneRuler({ fadingFrom: 60_000, dumbFrom: 100_000 }, span, width);
  expect(ruler(200_000, 60).flatMap(({ role, text }) => (text ? [[role, text]] : []))).toEqual([
    ['good', 'smart zone ━━━━━━━'],
    ['warning', ' fading 60k┅'],
    ['danger', ' dumb from 100k ━━━━━━━━━'],
    ['muted', ' 200k'],
  ]);
  for (let width = 1; width < 90; width++) expect(lineText(ruler(1_000_000, width))).toHaveLength(width);
});

test('the grid keeps each category together, and o puts it in prompt order', () => {
  const log = new ClaudeLog().say().read('a.ts', 90_000).answer({ output: 60_000 }).say().read('b.ts', 90_000).answer();
  const screen = screenOf(log);
  screen.store.setState({ hasLetters: true });
  const runs = () => {
    const rows = screen.text.split('\n').flatMap((line) => /^ ((?:[Ura·░□] ){20,})/.exec(line)?.[1] ?? []);
    const cells = [...rows[0]].flatMap((_, column) => rows.map((row) => row[column])).join('');
    return cells.replace(/[^Ura]/g, '').replace(/(.)\1+/g, '$1');
  };
  expect(runs()).toBe('raU');
  screen.press('o');
  expect(runs()).toBe('Urar');
});

test('a band that only grows never gets thinner in the Timeline', () => {
  const log = new ClaudeLog();
  for (let turn = 0; turn < 60; turn++) log.say().read('a.ts', 3000).answer({ output: 700 });
  const screen = screenOf(log).press('3');
  screen.store.setState({ hasLetters: true });
  const rows = screen.text.split('\n').flatMap((line) => /^.{6}([ ┄a-zU+0-9]*[raU+]{3})$/.exec(line)?.[1] ?? []);
  const heights = [...rows.at(-1)].map(
    (_, column) =>
      rows.filter((row) => row[column] === 'a' && !/[fm] |[dg]/.test(row.slice(column, column + 2))).length,
  );
  expect(heights.at(-1)).toBeGreaterThan(1);
  expect(heights).toEqual(heights.toSorted());
});
