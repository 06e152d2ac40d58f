import { dirname, join, resolve } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import type { ConfigFiles } from '../../../config/config-files.ts';
import { mentionedPaths } from '../../../config/instruction-files.ts';
import { nestedFiles } from '../../../config/nested-files.ts';
import { estimateFor, lineCount, memoryEntry } from '../../../config/resolver.ts';
import { ancestorsOf, isInside } from '../../../platform/files.ts';
import { gitRootOf } from '../../../platform/repository.ts';
import { toLabel } from '../../../text/plain-text.ts';
import { folderFinder } from '../discovery.ts';
import type { Extension } from './extensions.ts';

const DEEPEST_IMPORT = 5;
const MOST_IMPORTS = 2000;
const TOO_MANY = `ctxtop counts only the first ${MOST_IMPORTS} imports`;

const count = estimateFor('o200k');

interface Origin {
  scope: string;
  /** Imports may not leave it. */
  root: string;
  isNested?: boolean;
}

/** A file and its imports. Unlike other clients, this one sends a file as often as it is imported. */
function addMemory(
  files: ConfigFiles,
  entries: ConfigEntry[],
  path: string,
  origin: Origin,
  chain: readonly string[] = [],
): void {
  if (entries.length >= MOST_IMPORTS) {
    if (!files.flaws.some((flaw) => flaw.detail === TOO_MANY))
      files.flaw('unreadable-file', path, { detail: TOO_MANY });
    return;
  }
  const text = files.text(path);

  if (!text?.trim()) return;
  const entry = memoryEntry(
    files,
    path,
    origin.scope,
    `--- Context from: ${path} ---\n${text.trim()}\n--- End of Context from: ${path} ---`,
    count,
    origin.isNested,
  );
  entries.push({
    ...entry,
    lines: lineCount(text),
    importedBy: chain.at(-1),
    depth: chain.length,
    note: origin.isNested ? 'when its folder is touched' : undefined,
  });
  for (const written of mentionedPaths(text)) {
    const target = resolve(dirname(path), written);
    const detail = `@${toLabel(written, 80)}`;
    if (!files.exists(target)) {
      if (/^[./]|\.md$/.test(written)) files.flaw('broken-import', path, { detail: `${detail}: no such file` });
    } else if (!files.stat(target)?.isFile())
      files.flaw('broken-import', path, { detail: `${detail}: it is not a regular file` });
    else if (!isInside(origin.root, target))
      files.flaw('broken-import', path, { detail: `${detail}: it is outside the project` });
    else if ([...chain, path].includes(target)) files.flaw('import-loop', path, { detail });
    else if (chain.length >= DEEPEST_IMPORT) files.flaw('import-too-deep', path, { detail });
    else addMemory(files, entries, target, origin, [...chain, path]);
  }
}

/** In the order in which the client sends them. `chosenNames` are read beside GEMINI.md, not in its place. */
export function memoryEntries(
  files: ConfigFiles,
  folder: string,
  chosenNames: readonly string[],
  extensions: readonly Extension[],
): ConfigEntry[] {
  const { cwd } = files.environment;
  const [names, root] = [[...new Set([...chosenNames, 'GEMINI.md'])], gitRootOf(cwd) ?? cwd];
  const entries: ConfigEntry[] = [];
  const addAll = (place: string, own: readonly string[], origin: Origin) => {
    for (const name of own) addMemory(files, entries, resolve(place, name), origin);
  };
  addAll(folder, names, { scope: 'user', root: folder });
  for (const store of folderFinder(join(folder, 'tmp'))(cwd).slice(0, 1)) {
    const place = join(store, 'memory');
    addAll(place, files.exists(join(place, 'MEMORY.md')) ? ['MEMORY.md'] : names, { scope: 'auto', root: place });
  }
  for (const extension of extensions)
    addAll(extension.folder, extension.contextFiles, { scope: 'extension', root: extension.folder });
  for (const place of ancestorsOf(cwd)
    .filter((above) => isInside(root, above) && above !== folder)
    .reverse())
    addAll(place, names, { scope: 'project', root });
  addAll(cwd, nestedFiles(cwd, names), { scope: 'project', root, isNested: true });
  return entries;
}
