import { dirname, join } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import { parseDocument } from '../../../config/front-matter.ts';
import { readMarkdown } from '../../../config/markdown.ts';
import { nestedFiles } from '../../../config/nested-files.ts';
import { lineCount, memoryEntry, notLoaded } from '../../../config/resolver.ts';
import { ancestorsOf, isInside } from '../../../platform/files.ts';
import { textOf } from '../../../text/json-values.ts';
import { managedFolder, projectKey } from '../paths.ts';
import { headingFor, InstructionFiles } from './instruction-files.ts';
import type { Project } from './project.ts';

const AUTO_MEMORY_CAP = { lines: 200, characters: 25_000 };

function autoMemory({ files, settings, userFolder, mainRoot, count }: Project): ConfigEntry[] {
  const chosen = textOf(settings.get('autoMemoryDirectory')).replace(/^~(?=[\\/])/, files.environment.home);
  const path = join(chosen || join(userFolder, 'projects', projectKey(mainRoot), 'memory'), 'MEMORY.md');
  const whole = readMarkdown(parseDocument(files.text(path) ?? '').body).text.trim();
  if (!whole) return [];
  let sent = whole.split('\n', AUTO_MEMORY_CAP.lines).join('\n');
  if (sent.length > AUTO_MEMORY_CAP.characters) {
    const lastBreak = sent.lastIndexOf('\n', AUTO_MEMORY_CAP.characters);
    sent = sent.slice(0, lastBreak > 0 ? lastBreak : AUTO_MEMORY_CAP.characters);
  }
  const entry = {
    ...memoryEntry(files, path, 'auto', headingFor(path) + sent.replace(/^/gm, '> '), count),
    name: 'MEMORY.md',
    lines: lineCount(sent),
  };
  if (settings.get('autoMemoryEnabled') === false || settings.isOn('CLAUDE_CODE_DISABLE_AUTO_MEMORY'))
    return [notLoaded(entry, 'auto memory is off')];
  if (sent.length === whole.length) return [entry];
  const note = `${lineCount(sent)} of ${lineCount(whole)} lines are sent`;
  files.flaw('memory-cut', path, { subject: entry.name, detail: note, tokens: count(whole.slice(sent.length)) });
  return [{ ...entry, note }];
}

/** Instruction files in the order in which the client sends them, then those that load on demand. */
export function memoryEntries(project: Project, { readsAgentsFiles = true, withNested = true } = {}): ConfigEntry[] {
  const { files, settings, cwd, userFolder, root, mainRoot } = project;
  const mode = textOf(settings.get('pluginConfigs', 'cc-plugin-agents-md@builtin', 'options', 'instructionFiles'));
  const loaded = new InstructionFiles(project);
  loaded.add(join(managedFolder(), 'CLAUDE.md'), { scope: 'managed' });
  loaded.addRules(join(project.managed.folder, 'rules'), 'managed');
  for (const { scope, path, values } of project.settingsLayers) {
    if (scope === 'managed' && textOf(values.claudeMd))
      loaded.entries.push(memoryEntry(files, path, scope, textOf(values.claudeMd), project.count));
  }
  if (mode === 'managed-only') return [...loaded.entries, ...autoMemory(project)];
  loaded.add(join(userFolder, 'CLAUDE.md'), { scope: 'user' });
  loaded.addRules(join(userFolder, 'rules'), 'user');

  const folders = ancestorsOf(cwd).reverse().slice(1);
  let hasClaudeFile = false;
  const addOwn = (path: string, scope: string) => {
    if (loaded.add(path, { scope }) && dirname(path) !== userFolder) hasClaudeFile = true;
  };
  // A worktree inside its main checkout has its own copy of what is checked in there.
  const shared = folders.filter(
    (folder) => !isInside(mainRoot, root) || !isInside(mainRoot, folder) || isInside(root, folder),
  );
  for (const folder of folders) {
    if (shared.includes(folder)) {
      addOwn(join(folder, 'CLAUDE.md'), 'project');
      addOwn(join(folder, '.claude', 'CLAUDE.md'), 'project');
      if (join(folder, '.claude') !== userFolder) loaded.addRules(join(folder, '.claude', 'rules'), 'project');
    }
    addOwn(join(folder, 'CLAUDE.local.md'), 'local');
  }
  const usesAgentsFiles =
    readsAgentsFiles && mode !== 'claude-md' && (mode === 'claude-md-and-agents-md' || !hasClaudeFile);
  const agentsFiles = shared
    .flatMap((folder) => [join(folder, 'AGENTS.md'), join(folder, '.claude', 'AGENTS.md')])
    .filter((path) => dirname(path) !== userFolder);
  for (const path of usesAgentsFiles ? agentsFiles : []) loaded.add(path, { scope: 'project' });
  const ignored = agentsFiles
    .filter((path) => !usesAgentsFiles && files.exists(path) && !loaded.has(path))
    .map((path) =>
      notLoaded(
        memoryEntry(files, path, 'project', '', () => 0),
        mode === 'claude-md' ? 'turned off in the settings' : 'not read beside a CLAUDE.md',
      ),
    );

  const nestedNames = ['CLAUDE.md', 'CLAUDE.local.md', ...(usesAgentsFiles ? ['AGENTS.md'] : [])];
  for (const path of withNested ? nestedFiles(cwd, nestedNames) : [])
    loaded.add(path, { scope: 'project', isNested: true });
  return [...loaded.entries, ...autoMemory(project), ...ignored];
}
