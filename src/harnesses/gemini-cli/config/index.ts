import { dirname, join } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import type { ConfigFiles } from '../../../config/config-files.ts';
import { chooseModel, estimateFor, mcpEntry, notLoaded, type Resolver } from '../../../config/resolver.ts';
import { checkAgainstSpec, readSkillFile, shadow, skillEntry, skillPathsIn } from '../../../config/skill-file.ts';
import { realPath } from '../../../platform/files.ts';
import { type Fields, fieldsOf, isFields, textOf, textsOf } from '../../../text/json-values.ts';
import { geminiFolder } from '../discovery.ts';
import { windowOf } from '../policy.ts';
import { settingsPaths } from '../settings.ts';
import type { Extension } from './extensions.ts';
import { enabledExtensions } from './extensions.ts';

import { memoryEntries } from './memory.ts';

/** What the client's aliases choose with an API key. */
const PRO = 'gemini-3.1-pro-preview-customtools';
const ALIASES = new Map([
  ['auto', PRO],
  ['pro', PRO],
  ['flash', 'gemini-3-flash-preview'],
  ['flash-lite', 'gemini-3.5-flash-lite'],
]);

const count = estimateFor('o200k');

function skillEntries(
  files: ConfigFiles,
  folder: string,
  extensions: readonly Extension[],
  disabled: readonly string[],
): ConfigEntry[] {
  const { cwd } = files.environment;
  const roots = [
    ['project', join(cwd, '.agents')],
    ['project', join(cwd, '.gemini')],
    ['user', join(folder, '..', '.agents')],
    ['user', folder],
    ...extensions.map((extension) => ['extension', extension.folder] as const),
  ] as const;
  const winners = new Map<string, string>();
  return roots.flatMap(([scope, root]) =>
    skillPathsIn(files, join(root, 'skills')).flatMap((path) => {
      const skill = [...winners.values()].includes(path) ? null : readSkillFile(files, path);
      if (!skill) return [];
      const { declaredName: name, description } = skill;
      const line = `  <skill>\n    <name>${name}</name>\n    <description>${description}</description>\n    <location>${path}</location>\n  </skill>`;
      const entry = skillEntry(skill, { name: name || files.nameOf(dirname(path)), scope, line }, count);
      const winner = winners.get(name);
      if (winner) return [shadow(files, entry, winner)];
      checkAgainstSpec(files, skill, entry.name);
      if (!name || !description) return [notLoaded(entry, 'it needs a name and a description')];
      winners.set(name, path);
      return [disabled.includes(name) ? notLoaded(entry, 'disabled') : entry];
    }),
  );
}

function mcpEntries(
  files: ConfigFiles,
  layers: readonly { scope: string; path: string; values: Fields }[],
  excluded: readonly string[],
): ConfigEntry[] {
  const servers = new Map(
    layers
      .toReversed()
      .flatMap(({ scope, path, values }) =>
        Object.entries(fieldsOf(values.mcpServers)).flatMap(([name, definition]) =>
          isFields(definition) ? [[name, mcpEntry(name, definition, path, scope, false)] as const] : [],
        ),
      ),
  );
  return [...servers].map(([name, entry]) => {
    if (excluded.includes(name)) return notLoaded(entry, 'excluded');
    files.flaw('mcp-loaded-up-front', entry.path, {
      subject: entry.name,
      fix: 'Gemini CLI defers no schemas. Narrow a server with includeTools, or remove those that you do not use.',
    });
    return entry;
  });
}

export const geminiConfig: Resolver = {
  resolve(files, choice) {
    const { cwd, variables } = files.environment;
    const folder = realPath(geminiFolder(files.environment));
    const layers = settingsPaths(files.environment, cwd).map((file) => ({
      ...file,
      values: files.json(file.path, { allowsComments: true }),
    }));
    const setting = (section: string, key: string) =>
      layers.map(({ values }) => fieldsOf(values[section])[key]).find((value) => value !== undefined);
    const [asked, modelSource] = chooseModel(
      choice,
      variables.GEMINI_MODEL || textOf(setting('model', 'name')),
      'auto',
    );
    const model = ALIASES.get(asked) ?? asked;
    const extensions = enabledExtensions(files, folder);
    const ofExtensions = extensions.map(({ manifestPath: path, manifest: values }) => ({
      scope: 'extension',
      path,
      values,
    }));
    return {
      model,
      modelSource,
      modelWindow: choice.windowFor?.(model) ?? windowOf(model),
      entries: [
        ...memoryEntries(files, folder, textsOf([setting('context', 'fileName')].flat()), extensions),
        ...skillEntries(files, folder, extensions, textsOf(setting('skills', 'disabled'))),
        ...mcpEntries(files, [...layers, ...ofExtensions], textsOf(setting('mcp', 'excluded'))),
      ],
      budgets: [],
      switches: [],
      effectOf: (kind) => ({
        now: 'waits',
        until: 'a reload or a restart',
        breaksOnResume: true,
        from: kind === 'memory' ? 'project' : 'tools',
      }),
    };
  },
};
