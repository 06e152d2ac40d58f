import { join } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import { mcpEntry, notLoaded } from '../../../config/resolver.ts';
import { shadow } from '../../../config/skill-file.ts';
import { ancestorsOf } from '../../../platform/files.ts';
import { type Fields, fieldsOf, isFields, listOf, textsOf } from '../../../text/json-values.ts';
import { managedFolder } from '../paths.ts';
import type { ClientSettings } from '../settings.ts';
import { declaredPaths, type Plugin } from './plugins.ts';
import type { Project } from './project.ts';

interface Source {
  scope: string;
  path: string;
  servers: Fields;
  prefix?: string;
}

/** Why every server's schemas are sent up front, or null while tool search defers them. */
export function whyNotDeferred(settings: ClientSettings): string | null {
  if (settings.isOn('CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS')) return 'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS is set';
  if (settings.joined('permissions', 'deny').includes('ToolSearch')) return 'ToolSearch is denied';
  const mode = settings.variable('ENABLE_TOOL_SEARCH').toLowerCase();
  if (/^auto(:[1-9]\d*)?$/.test(mode)) return 'ENABLE_TOOL_SEARCH defers only past a share of the window';
  return /^(false|0|no|off)$/.test(mode) ? 'ENABLE_TOOL_SEARCH is off' : null;
}

/** In the order in which they win a name. A managed list shuts out all the others. */
function sourcesOf({ files, state, cwd }: Project, plugins: readonly Plugin[]): Source[] {
  const inFile = (scope: string, path: string): Source => ({
    scope,
    path,
    servers: fieldsOf(files.json(path).mcpServers),
  });
  const managed = join(managedFolder(), 'managed-mcp.json');
  if (files.exists(managed)) return [inFile('managed', managed)];
  const ofPlugin = (plugin: Plugin): Source[] =>
    [
      ...[...new Set([join(plugin.folder, '.mcp.json'), ...declaredPaths(plugin, 'mcpServers')])].map((path) => ({
        path,
        servers: fieldsOf(files.json(path).mcpServers ?? files.json(path)),
      })),
      { path: plugin.manifestPath, servers: fieldsOf(plugin.manifest.mcpServers) },
    ].map((source) => ({ ...source, scope: 'plugin', prefix: `plugin:${plugin.name}:` }));
  return [
    { scope: 'local', path: state.path, servers: fieldsOf(state.ofProject.mcpServers) },
    ...ancestorsOf(cwd)
      .slice(0, -1)
      .map((folder) => inFile('project', join(folder, '.mcp.json'))),
    { scope: 'user', path: state.path, servers: state.mcpServers },
    ...plugins.flatMap(ofPlugin),
  ];
}

function whyOff({ settings, state: { ofProject } }: Project, name: string, scope: string): string | null {
  const named = (key: string) => [...settings.joined(key), ...textsOf(ofProject[key])].includes(name);
  if (named('disabledMcpServers') || (scope === 'project' && named('disabledMcpjsonServers'))) return 'disabled';
  const denied = settings.inEachLayer(['deniedMcpServers']).flatMap(listOf);
  if (denied.some((rule) => fieldsOf(rule).serverName === name)) return 'in deniedMcpServers';
  const isApproved =
    settings.get('enableAllProjectMcpServers') === true ||
    ofProject.enableAllProjectMcpServers === true ||
    named('enabledMcpjsonServers');
  return scope === 'project' && !isApproved ? 'not approved yet' : null;
}

export function mcpEntries(project: Project, plugins: readonly Plugin[]): ConfigEntry[] {
  const { files, settings } = project;
  const winners = new Map<string, string>();
  return sourcesOf(project, plugins).flatMap(({ scope, path, servers, prefix = '' }) =>
    Object.entries(servers).flatMap(([ownName, definition]) => {
      if (!isFields(definition)) return [];
      const name = prefix + ownName;
      const eagerness = definition.alwaysLoad === true ? 'alwaysLoad is set' : whyNotDeferred(settings);
      const entry = mcpEntry(name, definition, path, scope, eagerness === null);
      const [off, winner] = [whyOff(project, name, scope), winners.get(name)];
      if (off || winner) return [off ? notLoaded(entry, off) : shadow(files, entry, winner ?? '')];
      winners.set(name, path);
      if (eagerness) files.flaw('mcp-loaded-up-front', path, { subject: entry.name, detail: eagerness });
      return [entry];
    }),
  );
}
