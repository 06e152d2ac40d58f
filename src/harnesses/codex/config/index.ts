import type { ConfigEntry } from '../../../config/config.ts';
import { chooseModel, estimateFor, mcpEntry, notLoaded, type Resolver } from '../../../config/resolver.ts';
import { countOf, fieldsOf, isFields, textOf } from '../../../text/json-values.ts';
import { usableWindow } from '../catalogue.ts';
import type { Layer } from '../settings.ts';
import { hookEntries } from './hooks.ts';
import { memoryEntries } from './memory.ts';
import { enabledPlugins, type Plugin, partOf } from './plugins.ts';
import { openProject, type Project } from './project.ts';
import { skillEntries } from './skills.ts';

const USUAL_MODEL = 'gpt-6.3-astra';

function mcpEntries({ files, layers }: Project, plugins: readonly Plugin[]): ConfigEntry[] {
  const ofPlugins = plugins.map((plugin): Layer => {
    const path = partOf(plugin, 'mcpServers', '.mcp.json');
    return { scope: 'plugin', path, values: { mcp_servers: files.json(path).mcpServers ?? files.json(path) } };
  });
  const servers = new Map<string, ConfigEntry>();
  for (const { scope, path, values } of [...ofPlugins, ...layers.toReversed()]) {
    for (const [name, definition] of Object.entries(fieldsOf(values.mcp_servers))) {
      if (!isFields(definition)) continue;
      const entry = mcpEntry(name, definition, path, scope, true);
      servers.set(name, definition.enabled === false ? notLoaded(entry, 'disabled') : entry);
    }
  }
  return [...servers.values()];
}

export const codexConfig: Resolver = {
  resolve(files, choice) {
    const project = openProject(files, choice.countExactly ?? estimateFor('o200k'), choice.profile);
    const [model, modelSource] = chooseModel(choice, textOf(project.get('model')), USUAL_MODEL);
    const modelWindow = choice.windowFor?.(model) ?? usableWindow(model, countOf(project.get('model_context_window')));
    const plugins = enabledPlugins(project);
    const [memory, skills] = [memoryEntries(project), skillEntries(project, plugins, modelWindow)];
    return {
      model,
      modelSource,
      modelWindow,
      isExact: choice.countExactly !== undefined,
      entries: [
        ...memory.entries,
        ...skills.entries,
        ...mcpEntries(project, plugins),
        ...hookEntries(project, plugins),
      ],
      budgets: [memory.budget, skills.budget],
      switches: [],
      effectOf: (kind) => ({
        now: kind === 'hook' ? 'nothing' : 'waits',
        until: kind === 'mcp' ? 'a restart' : 'a new thread, or a resume, which appends a new copy',
      }),
    };
  },
};
