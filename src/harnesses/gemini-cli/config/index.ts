import { join } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import type { ConfigFiles } from '../../../config/config-files.ts';
import { listedSkills, type ScopedFolder, usualTags } from '../../../config/listed-skills.ts';
import { serverEntries } from '../../../config/mcp-servers.ts';
import { chooseModel, estimateFor, type Resolver } from '../../../config/resolver.ts';
import { realPath } from '../../../platform/files.ts';
import { type Fields, fieldsOf, textOf, textsOf } from '../../../text/json-values.ts';
import { geminiFolder } from '../discovery.ts';
import { windowOf } from '../policy.ts';
import { settingsPaths } from '../settings.ts';
import { type Extension, enabledExtensions } from './extensions.ts';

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
  const folders = roots.map(([scope, root]): ScopedFolder => [scope, join(root, 'skills')]);
  return listedSkills(files, folders, { count, tagsOf: usualTags, needsName: true, disabled });
}

const mcpEntries = (
  files: ConfigFiles,
  layers: readonly { scope: string; path: string; values: Fields }[],
  excluded: readonly string[],
): ConfigEntry[] =>
  serverEntries(
    files,
    layers.map((layer) => ({ ...layer, servers: layer.values.mcpServers })),
    {
      whyOff: (name) => excluded.includes(name) && 'excluded',
      fix: 'Gemini CLI defers no schemas. Narrow a server with includeTools, or remove those that you do not use.',
    },
  );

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
