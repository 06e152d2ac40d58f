// Bundles src/ into dist/, so that the package starts quickly and has no dependencies to install.
// One entry reaches another by a name in `imports` in package.json.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

const ENTRIES = {
  cli: 'src/commands/cli.ts',
  statusline: 'src/commands/statusline/run.ts',
  hook: 'src/commands/hook/run.ts',
  'scan-worker': 'src/catalogue/index/scan-worker.ts',
};

/** Those of src/text/libraries.ts. */
const LIBRARIES = [
  'gray-matter',
  'js-tiktoken/lite',
  'js-tiktoken/ranks/o200k_base',
  'jsonc-parser',
  'marked',
  'picomatch',
  'smol-toml',
  'string-width',
  'tinyclip',
];

/** What the live view uses in place of what Ink imports. Ink loads its developer tools only on request. */
const INK_STAND_INS = {
  './output.js': 'src/tui/ink/output.ts',
  './devtools.js': 'src/tui/ink/devtools.ts',
  'string-width': 'src/tui/ink/string-width.ts',
};

const inkStandIns = {
  name: 'ink-stand-ins',
  setup({ onResolve, onEnd }) {
    const unused = new Set(Object.keys(INK_STAND_INS));
    onResolve({ filter: /^(\.\/output\.js|\.\/devtools\.js|string-width)$/ }, ({ path, importer }) => {
      if (path.startsWith('.') && !/ink[\\/]build/.test(importer)) return undefined;
      unused.delete(path);
      return { path: join(root, INK_STAND_INS[path]) };
    });
    onEnd(() => ({ errors: [...unused].map((path) => ({ text: `Ink no longer imports ${path}` })) }));
  },
};

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
  target: 'node20.19',
  minify: !process.env.CTXTOP_DEBUG,
  metafile: true,
  logLevel: 'warning',
};

function thirdPartyNotices(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[sc]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8').trim() : ''}`;
  });
  return `${notices.join(`\n\n${'-'.repeat(72)}\n\n`)}\n`;
}

rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...common,
    entryPoints: { ...ENTRIES, ...Object.fromEntries(LIBRARIES.map((name) => [`libraries/${name}`, name])) },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['#live'],
    define: { 'import.meta.filename': '__filename' },
  }),
  // The client runs this one itself, and people may want to read what is installed there.
  build({ ...common, entryPoints: { guard: 'src/commands/hook/guard-mod.ts' }, format: 'esm', minify: false }),
  // Ink's layout engine awaits at the top level, which only an ES module can.
  build({
    ...common,
    entryPoints: { live: 'src/commands/live/run.ts' },
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    // The layout engine would load Node's whole HTTP client just to see that fetch is there.
    define: { 'process.env.NODE_ENV': '"production"', fetch: 'undefined' },
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
    plugins: [inkStandIns],
  }),
]);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), thirdPartyNotices(inputs));
