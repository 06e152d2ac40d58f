import { dirname, extname, join, resolve } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import { parseDocument, wordsOf } from '../../../config/front-matter.ts';
import { textDigestOf } from '../../../config/instruction-files.ts';
import { readMarkdown } from '../../../config/markdown.ts';
import { lineCount, memoryEntry, notLoaded } from '../../../config/resolver.ts';
import { isInside } from '../../../platform/files.ts';
import { library } from '../../../text/libraries.ts';
import { toLabel } from '../../../text/plain-text.ts';
import type { Project } from './project.ts';

const MOST_HOPS = 4;
/** The heading that the client puts over each file. */
export const headingFor = (path: string): string =>
  `Contents of ${path} (instructions of this scope, and where they are kept):\n\n`;

const TEXT_EXTENSIONS = new Set(
  `md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts
  scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte
  astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle
  sbt rst adoc asciidoc org tex latex lock log diff patch`.split(/\s+/),
);

/** Globs that match everything do not scope anything. */
export const scopeOf = (paths: unknown): string[] => {
  const globs = wordsOf(paths);
  return globs.every((glob) => glob.replace(/\/\*\*$/, '') === '**') ? [] : globs;
};

interface Origin {
  scope: string;
  isRule?: boolean;
  /** It lies below the working folder. */
  isNested?: boolean;
}

/** Loads instruction files with their imports, each once, as the client does. */
export class InstructionFiles {
  readonly entries: ConfigEntry[] = [];

  readonly #project: Project;
  readonly #seen = new Set<string>();
  readonly #isExcluded: (path: string) => boolean;

  constructor(project: Project) {
    this.#project = project;
    const excludes = project.settings.joined('claudeMdExcludes').filter(Boolean);
    this.#isExcluded = excludes.length
      ? library('picomatch')(excludes, { dot: true, windows: process.platform === 'win32' })
      : () => false;
  }

  has(path: string): boolean {
    return this.#seen.has(this.#project.files.realPath(path));
  }

  addRules(folder: string, scope: string): void {
    const { files } = this.#project;
    for (const link of files.markdownUnder(folder)) {
      const path = files.realPath(link);
      if (path === link || this.#mayLoad(path, scope)) this.add(path, { scope, isRule: true });
      else files.flaw('import-not-approved', link, { detail: `a link to ${files.nameOf(path)}` });
    }
  }

  /** `chain` holds the files through which it was imported. Returns whether it has anything to send. */
  add(path: string, origin: Origin, chain: readonly string[] = []): boolean {
    const { files, count } = this.#project;
    const real = files.realPath(path);
    const source = this.#seen.has(real) ? null : files.text(path);
    if (source === null) return this.#seen.has(real);
    const { data, body, isBroken } = parseDocument(source);
    const { text, mentions } = readMarkdown(body);
    if (!text.trim()) return false;
    const globs = origin.isRule ? scopeOf(data.paths) : [];
    const entry = memoryEntry(
      files,
      path,
      origin.scope,
      headingFor(path) + text.trim(),
      count,
      origin.isNested || globs.length > 0,
    );
    const note = globs.length
      ? `when ${toLabel(globs.join(', '), 60)} is read`
      : origin.isNested
        ? 'when a file in its folder is read'
        : undefined;
    Object.assign(entry, {
      note,
      textDigest: textDigestOf(text),
      lines: lineCount(text),
      importedBy: chain.at(-1),
      depth: chain.length,
    });
    if (origin.scope !== 'managed' && this.#isExcluded(path)) {
      this.entries.push(notLoaded(entry, 'excluded by claudeMdExcludes'));
      return false;
    }
    this.#seen.add(real);
    this.entries.push(entry);
    if (origin.isRule && entry.loading === 'always') {
      const tokens = entry.tokens ?? 0;
      if (/(^|[\\/])readme([._-][\w-]+)?\.md$/i.test(path)) files.flaw('readme-as-rule', path, { tokens });
      const misnamed = Object.keys(data).find(
        (key) => key !== 'paths' && /^(globs?|paths?|applyTo)$/i.test(key) && scopeOf(data[key]).length,
      );
      if (isBroken) files.flaw('broken-front-matter', path, { detail: 'so the rule always loads', tokens });
      else if (misnamed) files.flaw('rule-uses-globs', path, { detail: `it says "${misnamed}"`, tokens });
    }
    for (const mention of new Set(mentions)) this.#import(mention, origin, [...chain, real], path);
    return true;
  }

  #mayLoad(path: string, scope: string): boolean {
    const { files, cwd, state } = this.#project;
    return (
      scope === 'user' ||
      isInside(cwd, files.realPath(path)) ||
      state.ofProject.hasClaudeMdExternalIncludesApproved === true
    );
  }

  #import(mention: string, origin: Origin, chain: readonly string[], from: string): void {
    const { files } = this.#project;
    const written = mention.replace(/#.*/, '').replaceAll('\\ ', ' ');
    if (!/^(~\/|\/.|[\w.-])/.test(written) || written.length > 4096) return;
    const toPath = (name: string) =>
      name.startsWith('~/')
        ? join(files.environment.home, name.slice(2))
        : resolve(dirname(chain.at(-1) ?? from), name);
    const bare = written.replace(/[.,;:!?]+$/, '');
    const path = files.exists(toPath(written)) ? toPath(written) : toPath(bare);
    const flaw = (id: 'broken-import' | 'import-too-deep' | 'import-loop' | 'import-not-approved', why = '') =>
      files.flaw(id, from, { detail: `@${toLabel(bare, 80)}${why && `: ${why}`}` });
    const extension = extname(path).slice(1).toLowerCase();
    const isText = !extension || TEXT_EXTENSIONS.has(extension);
    if (!files.exists(path)) {
      // @someone and @scope/package are not meant as imports.
      if (/^[.~/]/.test(bare) || (extension && isText)) flaw('broken-import', 'no such file');
    } else if (files.stat(path)?.isDirectory()) {
      if (bare.includes('/')) flaw('broken-import', 'it is a folder');
    } else if (chain.includes(files.realPath(path))) flaw('import-loop');
    else if (this.has(path)) return;
    else if (!files.stat(path)?.isFile()) flaw('broken-import', 'it is not a regular file');
    else if (!isText) flaw('broken-import', `.${toLabel(extension, 12)} files are not imported`);
    else if (chain.length > MOST_HOPS) flaw('import-too-deep', `past ${MOST_HOPS} hops`);
    else if (!this.#mayLoad(path, origin.scope)) flaw('import-not-approved');
    else this.add(path, origin, chain);
  }
}
