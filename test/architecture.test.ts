import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

const SRC = join(import.meta.dirname, '../src');

/** The folders whose code each folder may run. Types may come from anywhere. */
const MAY_IMPORT = {
  text: [],
  tokens: ['text'],
  models: [],
  session: ['text', 'tokens', 'models'],
  audit: ['text', 'session'],
  io: ['text', 'models'],
  sources: ['text', 'io'],
  draw: ['text', 'models', 'session', 'audit'],
  harnesses: ['sources', 'text', 'io', 'tokens', 'models', 'session'],
  catalogue: ['text', 'io', 'tokens', 'models', 'session', 'harnesses'],
  demo: ['tokens', 'session'],
  report: ['text', 'models', 'session', 'audit', 'draw'],
  store: ['sources', 'text', 'io', 'tokens', 'session', 'audit', 'harnesses', 'catalogue', 'demo'],
  ui: ['harnesses', 'text', 'io', 'models', 'session', 'audit', 'draw', 'store'],
  cli: ['sources', 'text', 'io', 'models', 'session', 'audit', 'draw', 'harnesses', 'catalogue', 'report', 'ui'],
};
const PURE = ['tokens', 'models', 'session', 'audit', 'draw', 'report'];

const imports = readdirSync(SRC, { recursive: true })
  .filter((name) => /\.tsx?$/.test(name))
  .flatMap((name) =>
    [
      ...readFileSync(join(SRC, name), 'utf8').matchAll(
        /^import (?!type )[^;]*?'([^']+)';|await import\('([^']+)'\)/gm,
      ),
    ].map(([, fixed, lazy]) => {
      const target = fixed ?? lazy;
      return {
        from: name.replaceAll('\\', '/'),
        to: target.startsWith('.')
          ? relative(SRC, join(SRC, dirname(name), target)).replaceAll('\\', '/')
          : `npm:${target}`,
      };
    }),
  );

const folderOf = (path) => path.split('/')[0];
const breaches = (isWrong) => imports.filter(isWrong).map(({ from, to }) => `${from} → ${to}`);

test('imports go one way', () => {
  expect(imports.length).toBeGreaterThan(500);
  expect(
    breaches(
      ({ from, to }) =>
        folderOf(to) in MAY_IMPORT && ![folderOf(from), ...MAY_IMPORT[folderOf(from)]].includes(folderOf(to)),
    ),
  ).toEqual([]);
});

test('the pure folders touch neither the system nor the clock', () => {
  expect(breaches(({ from, to }) => PURE.includes(folderOf(from)) && to.startsWith('npm:node:'))).toEqual([]);
  const sources = PURE.flatMap((folder) => readdirSync(join(SRC, folder)).map((name) => join(folder, name)));
  expect(sources.filter((name) => /Date\.now|process\.\w/.test(readFileSync(join(SRC, name), 'utf8')))).toEqual([]);
});

test('React and Ink stay in one file', () => {
  expect(breaches(({ from, to }) => /^npm:(react|ink)$/.test(to) && from !== 'ui/app.tsx')).toEqual([]);
});

test("only the lists of harnesses, the status line and the demo reach into a harness's folder", () => {
  const ownFolder = (path) => /^harnesses\/(claude-code|codex|gemini-cli)\//.exec(path)?.[1];
  const allowed = ['harnesses/index.ts', 'harnesses/config/index.ts', 'cli/statusline.ts', 'store/demo-feed.ts'];
  expect(
    breaches(({ from, to }) => ownFolder(to) && ownFolder(from) !== ownFolder(to) && !allowed.includes(from)),
  ).toEqual([]);
});
