import { dirname, resolve } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import type { ConfigFiles } from '../../../config/config-files.ts';
import { estimateFor, lineCount, memoryEntry } from '../../../config/resolver.ts';
import { isInside } from '../../../platform/files.ts';
import { toLabel } from '../../../text/plain-text.ts';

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
export function addMemory(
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
  const prose = text.replace(/(`{3,})[\s\S]*?(\1|$)|`[^`\n]*`/g, '');
  for (const [, written = ''] of prose.matchAll(/(?:^|\s)@([./A-Za-z]\S*)/g)) {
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
