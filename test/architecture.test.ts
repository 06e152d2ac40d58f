import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../src');

/** A folder may import only from those before it, types included. */
const LAYERS = [
  'collections',
  'text',
  'tokens',
  'models',
  'session',
  'analysis',
  'platform',
  'settings',
  'sources',
  'config',
  'harnesses',
  'reading',
  'catalogue',
  'demo',
  'render',
  'live',
  'tui',
  'commands',
];
const PURE = ['collections', 'tokens', 'models', 'session', 'analysis', 'render'];

const slashed = (path) => path.replaceAll('\\', '/');
const sources = new Map(
  readdirSync(SRC, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => [slashed(name), readFileSync(join(SRC, name), 'utf8')]),
);
const imports = [...sources].flatMap(([from, text]) =>
  [...text.matchAll(/^import (type )?[^;]*?'([^']+)';|await import\('([^']+)'\)/gm)].map(([, isType, fixed, lazy]) => {
    const target = fixed ?? lazy;
    const to = target.startsWith('.') ? slashed(relative(SRC, join(SRC, dirname(from), target))) : `npm:${target}`;
    return { from, to, isType };
  }),
);

const folderOf = (path) => path.split('/')[0];
const layerOf = (path) => LAYERS.indexOf(folderOf(path));
const breaches = (isWrong) => imports.filter(isWrong).map(({ from, to }) => `${from} → ${to}`);

test('imports go one way between folders', () => {
  expect(imports.length).toBeGreaterThan(500);
  expect(readdirSync(SRC).sort()).toEqual(LAYERS.toSorted());
  expect(breaches(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test('no file imports itself through others', () => {
  const done = new Set();
  const cycles = [];
  const visit = (file, trail) => {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    else if (!done.has(file)) {
      for (const { to } of imports.filter(({ from }) => from === file)) visit(to, [...trail, file]);
      done.add(file);
    }
  };
  for (const file of sources.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});

test('the pure folders touch neither the system nor the clock', () => {
  const isImpure = (to) => to.startsWith('npm:node:') || ['platform', 'sources', 'catalogue'].includes(folderOf(to));
  expect(breaches(({ from, to, isType }) => PURE.includes(folderOf(from)) && !isType && isImpure(to))).toEqual([]);
  const pure = [...sources].filter(([name]) => PURE.includes(folderOf(name)));
  expect(pure.filter(([, text]) => /Date\.now|process\.\w/.test(text)).map(([name]) => name)).toEqual([]);
});

test('React and Ink stay in one file', () => {
  expect(breaches(({ from, to, isType }) => !isType && /^npm:(react|ink)$/.test(to) && from !== 'tui/app.tsx')).toEqual(
    [],
  );
});

test("only the registry, the demo and the commands made for one client reach into a harness's folder", () => {
  const ownFolder = (path) => /^harnesses\/(?!shared)([\w-]+)\//.exec(path)?.[1];
  const allowed =
    /^(harnesses\/registry|live\/demo-feed|demo\/(config|board|insights)|commands\/(statusline\/run|hook\/answers|setup\/(changes|run)))/;
  expect(breaches(({ from, to }) => ownFolder(to) && ownFolder(from) !== ownFolder(to) && !allowed.test(from))).toEqual(
    [],
  );
});
