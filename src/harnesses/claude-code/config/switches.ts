import { join } from 'node:path';
import { type ConfigEntry, keyOf, serverKey } from '../../../config/config.ts';
import type { Switch } from '../../../config/tuning.ts';
import { countOf, fieldsOf } from '../../../text/json-values.ts';
import { enabledPlugins, type Plugin } from './plugins.ts';
import type { Project } from './project.ts';

/** A use that the client counted within this time shows that a skill is wanted, though no transcript has it. */
const WANTED_FOR_MS = 90 * 86_400_000;

/** One that also brings hooks, a language server or programs does work that no transcript shows. */
function hasOnlyListings({ files }: Pick<Project, 'files'>, { folder, manifest }: Plugin): boolean {
  const parts = ['hooks', 'lspServers', 'outputStyles', 'monitors'];
  const paths = ['hooks', '.lsp.json', 'output-styles', 'monitors', 'bin', 'settings.json'];
  return !parts.some((key) => key in manifest) && !paths.some((path) => files.exists(join(folder, path)));
}

/**
 * Only switches that were seen to shrink a real request. The client's own skills are left alone: without one of them the
 * request grows. They are either the project's own entries, or those of all projects.
 */
export function switchesIn(
  project: Omit<Project, 'count'>,
  entries: readonly ConfigEntry[],
  isHereOnly: boolean,
  now: number,
): Switch[] {
  const { settings, state } = project;
  const plugins = enabledPlugins({ ...project, count: () => 0 });
  const pluginOf = ({ scope, name }: ConfigEntry) =>
    scope === 'plugin'
      ? plugins.find((plugin) => name.replace(/^plugin:/, '').startsWith(`${plugin.name}:`))
      : undefined;
  const isCounted = (name: string) => {
    const { usageCount, lastUsedAt } = fieldsOf(state.skillUsage[name]);
    return countOf(usageCount) > 0 && !(now - Number(lastUsedAt) > WANTED_FOR_MS);
  };
  const skillSwitch = (name: string): Switch => ({
    id: 'unused-skills',
    name,
    keys: [`skill:${name}`],
    isUsed: isCounted(name),
    settings: { skillOverrides: { [name]: 'user-invocable-only' } },
  });
  const isInReach = ({ scope }: ConfigEntry) =>
    isHereOnly ? scope === 'project' : scope === 'user' || scope === 'plugin';
  const loaded = entries.filter((entry) => entry.loading !== 'never');
  const own = loaded.filter(isInReach).flatMap((entry): Switch[] => {
    const { kind, name, scope, listing } = entry;
    const common = { name, keys: [keyOf(entry)], plugin: pluginOf(entry)?.id };
    if (kind === 'skill') return listing && scope !== 'plugin' ? [skillSwitch(name)] : [];
    if (kind === 'agent')
      return [
        {
          id: 'unused-agents',
          ...common,
          isUsed: settings.get('agent') === name,
          settings: { permissions: { deny: [`Agent(${name})`] } },
        },
      ];
    if (kind !== 'mcp' || scope === 'plugin') return [];
    const off = scope === 'project' ? { disabledMcpjsonServers: [name] } : { deniedMcpServers: [{ serverName: name }] };
    // A server's prompts are commands.
    const isUsed = Object.keys(state.skillUsage).some(
      (command) => command.startsWith(`mcp__${serverKey(name)}__`) && isCounted(command),
    );
    return [{ id: 'unused-mcp', ...common, isUsed, settings: off }];
  });
  const ofPlugins = plugins
    .filter((plugin) => !isHereOnly && hasOnlyListings(project, plugin))
    .map((plugin): Switch => {
      const parts = loaded.filter((entry) => pluginOf(entry) === plugin);
      const isUsed =
        countOf(fieldsOf(state.pluginUsage[plugin.id]).usageCount) > 0 ||
        parts.some(({ name }) => isCounted(name) || settings.get('agent') === name);
      return {
        id: 'unused-plugins',
        name: plugin.id,
        keys: parts.map(keyOf),
        isUsed,
        settings: { enabledPlugins: { [plugin.id]: false } },
      };
    });
  return [...own, ...ofPlugins];
}
