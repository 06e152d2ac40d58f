import { join } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import { type Hook, type HookEvents, type HookSource, hooksIn } from '../../../config/hook-file.ts';
import { notLoaded } from '../../../config/resolver.ts';
import { fieldsOf } from '../../../text/json-values.ts';
import { SENDS_PLAIN_OUTPUT } from '../attachment-parts.ts';
import { declaredPaths, type Plugin } from './plugins.ts';
import type { Project } from './project.ts';

const EVENTS: HookEvents = {
  plain: SENDS_PLAIN_OUTPUT,
  asking: ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch', 'Stop'],
};

function sourcesOf({ files, settingsLayers }: Project, plugins: readonly Plugin[]): HookSource[] {
  const ofPlugin = (plugin: Plugin) => [
    ...[...new Set([join(plugin.folder, 'hooks', 'hooks.json'), ...declaredPaths(plugin, 'hooks')])].map((path) => ({
      path,
      hooks: files.json(path).hooks,
    })),
    { path: plugin.manifestPath, hooks: fieldsOf(plugin.manifest.hooks).hooks ?? plugin.manifest.hooks },
  ];
  return [
    ...settingsLayers.map(({ scope, path, values }) => ({ scope, path, hooks: fieldsOf(values.hooks) })),
    ...plugins.flatMap(ofPlugin).map(({ path, hooks }) => ({ scope: 'plugin', path, hooks: fieldsOf(hooks) })),
  ];
}

/** Hooks whose output can enter the context. Their commands are neither run nor shown: they may hold secrets. */
export function hookEntries(project: Project, plugins: readonly Plugin[]): ConfigEntry[] {
  const { files, settings } = project;
  const earlier = new Map<string, { path: string; action: string; scope: string }>();
  const toEntry = ({ entry, action }: Hook): ConfigEntry => {
    const { name, path, scope } = entry;
    if (settings.get('disableAllHooks') === true && scope !== 'managed')
      return notLoaded(entry, 'disableAllHooks is set');
    // A plugin's hook and a copy of it in the settings differ only in where the script lies.
    const identity = `${name} ${action
      .split(/\s+/)
      .map((word) => word.replaceAll('"', '').split(/[\\/]/).at(-1))
      .join(' ')}`;
    const twin = earlier.get(identity);
    if (twin?.action === action && scope !== 'plugin') return notLoaded(entry, 'the same command runs only once');
    if (twin && twin.scope !== 'plugin')
      files.flaw('hook-duplicate', twin.path, {
        subject: `The ${name} hook`,
        detail: `${files.nameOf(twin.path)} and ${files.nameOf(path)}`,
      });
    earlier.set(identity, { path, action, scope });
    return entry;
  };
  return sourcesOf(project, plugins).flatMap((source) => hooksIn(source, EVENTS).map(toEntry));
}
