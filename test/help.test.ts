import { expect, test } from 'vitest';
import { parseSince } from '../src/commands/shared/arguments.ts';
import { GLOSSARY } from '../src/render/glossary.ts';
import { lineText } from '../src/render/primitives/line.ts';
import { VIEWS } from '../src/tui/views/index.ts';
import { screenOf, withEveryView } from './support/screen.ts';
import { demoLog } from './support/tours.ts';

const roomy = { width: 160, height: 60 };
const explained = (key) => {
  const { text } = withEveryView(screenOf(demoLog(), roomy)).press(key, '?');
  return Object.values(GLOSSARY).flatMap((terms) =>
    terms.filter(({ meaning }) => text.includes(meaning.slice(0, 30))).map(({ name }) => name),
  );
};

test('? explains the words of the open view, and no others', () => {
  expect(explained('1')).toEqual(expect.arrayContaining(['Pending', 'Reserve', 'Thinking', 'Zones']));
  expect(explained('1')).not.toContain('When used');
  expect(explained('5')).toEqual(expect.arrayContaining(['Each request', '% of smart', 'When used']));
  expect(explained('5')).not.toContain('Pending');
});

test('on a small screen the help scrolls to its end and back', () => {
  const screen = screenOf(demoLog(), { width: 40, height: 14 }).press('?');
  expect(screen.text).toContain('Keys');
  expect(screen.press(...Array(30).fill('pageDown')).text).toContain('to select');
});

test.each([60, 80])('at %i columns every tab has a name', (width) => {
  const screen = withEveryView(screenOf(demoLog(), { width, height: 30 }));
  for (const [index] of VIEWS.entries())
    expect(lineText(screen.press(String(index + 1)).lines()[1]).match(/\d ?[A-Z][a-z]{3}/g)).toHaveLength(VIEWS.length);
});

test('the glossary in the docs is the one in the help (`npm test -- -u` writes it)', () => {
  const sections = Object.entries(GLOSSARY).map(
    ([title, terms]) => `## ${title}\n\n${terms.map(({ name, meaning }) => `- **${name}.** ${meaning}\n`).join('')}`,
  );
  const opening = '# Glossary\n\nIn the live view, `?` explains the words that are on the screen.\n';
  return expect([opening, ...sections].join('\n')).toMatchFileSnapshot('../docs/glossary.md');
});

test('--since takes days by name and spans down to minutes, but does not guess at 3M', () => {
  const now = new Date(2027, 0, 1, 9, 45).getTime();
  expect(['today', 'Yesterday', '30m', '90 minutes', '2d', '3M'].map((text) => parseSince(text, now))).toEqual([
    new Date(2027, 0, 1).getTime(),
    new Date(2026, 11, 31).getTime(),
    now - 1_800_000,
    now - 5_400_000,
    now - 172_800_000,
    null,
  ]);
});
