import { basename, join } from 'node:path';
import type { Budget, ConfigEntry } from '../../../config/config.ts';
import { lineCount, memoryEntry, notLoaded } from '../../../config/resolver.ts';
import { formatTokens } from '../../../text/format.ts';
import { countOf, textOf, textsOf } from '../../../text/json-values.ts';
import { toLabel } from '../../../text/plain-text.ts';
import { DEVELOPER_INSTRUCTIONS } from '../settings.ts';

import type { Project } from './project.ts';

const USUAL_CAP_BYTES = 32_768;

/** Only the layer that wins is sent. */
function developerInstructions({ files, layers, count }: Project): ConfigEntry[] {
  const layer = layers.find(({ values }) => DEVELOPER_INSTRUCTIONS in values);
  const text = textOf(layer?.values[DEVELOPER_INSTRUCTIONS]);
  if (!layer || !text.trim()) return [];
  const entry = memoryEntry(files, layer.path, layer.scope, text, count);
  return [
    {
      ...entry,
      name: DEVELOPER_INSTRUCTIONS,
      key: DEVELOPER_INSTRUCTIONS,
      lines: lineCount(text),
      modifiedAt: undefined,
    },
  ];
}

/** One file a folder. The project's files share a cap, and what is past it is cut from the deepest. */
export function memoryEntries(project: Project): {
  entries: ConfigEntry[];
  budget: Budget;
} {
  const { files, home, folders, layers, get, count } = project;
  const chosen = get('project_doc_max_bytes');
  const limit = typeof chosen === 'number' ? countOf(chosen) : USUAL_CAP_BYTES;
  const mistyped = layers.find(({ values }) => typeof (values.project_doc_max_bytes ?? 0) !== 'number');
  if (mistyped)
    files.flaw('broken-json', mistyped.path, {
      detail: 'project_doc_max_bytes must be a number',
      fix: 'Write it without quotes.',
    });
  const entries: ConfigEntry[] = [];
  let wanted = 0;
  const add = (paths: string[], scope: string) => {
    const [path, ...passedOver] = paths;
    const whole = path ? (files.text(path) ?? '') : '';
    if (path && whole.trim()) {
      const room = scope === 'user' ? Infinity : Math.max(0, limit - wanted);
      const bytes = Buffer.from(whole);
      const sent = bytes.subarray(0, Math.min(room, bytes.length)).toString();
      const entry = { ...memoryEntry(files, path, scope, sent, count), lines: lineCount(sent) };
      wanted += scope === 'user' ? 0 : bytes.length;
      const note = room ? `cut after line ${lineCount(sent)} of ${lineCount(whole)}` : 'past the cap';
      const fix = `The project's files share ${formatTokens(limit)} bytes. Shorten the ones above it, or raise project_doc_max_bytes.`;
      if (bytes.length > room)
        files.flaw('memory-cut', path, {
          detail: room ? note : 'none of it is sent',
          tokens: count(whole.slice(sent.length)),
          fix,
        });
      entries.push(bytes.length <= room ? entry : room ? { ...entry, note } : notLoaded(entry, note));
    }
    for (const other of passedOver)
      entries.push(
        notLoaded(
          memoryEntry(files, other, scope, '', () => 0),
          `${toLabel(basename(path ?? ''))} is read in its place`,
        ),
      );
  };
  const names = ['AGENTS.override.md', 'AGENTS.md'];
  add(
    names.map((name) => join(home, name)).filter((path) => files.text(path)?.trim()),
    'user',
  );
  const inProject = [...new Set([...names, ...textsOf(get('project_doc_fallback_filenames')).filter(Boolean)])];
  for (const folder of folders)
    add(
      inProject.map((name) => join(folder, name)).filter((path) => files.exists(path)),
      'project',
    );
  return {
    entries: [...developerInstructions(project), ...entries],
    budget: { name: 'AGENTS.md files', unit: 'bytes', limit, wanted },
  };
}
