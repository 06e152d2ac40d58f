import { dirname, join, relative } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import { type HookEvents, type HookSource, hooksIn } from '../../../config/hook-file.ts';
import { notLoaded } from '../../../config/resolver.ts';
import { fieldsOf } from '../../../text/json-values.ts';
import { type Plugin, partOf } from './plugins.ts';
import type { Project } from './project.ts';

const EVENTS: HookEvents = {
  plain: ['SessionStart', 'UserPromptSubmit'],
  asking: ['PreToolUse', 'PostToolUse', 'Stop'],
};

/** `name` is how the client's record of trusted hooks refers to it. */
function sourcesOf({ files, layers }: Project, plugins: readonly Plugin[]): (HookSource & { name: string })[] {
  const inFile = (scope: string, path: string, name = path) => ({
    scope,
    path,
    name,
    hooks: fieldsOf(files.json(path).hooks),
  });
  return [
    ...layers
      .toReversed()
      .flatMap(({ scope, path, values }) => [
        ...(scope === 'profile' ? [] : [inFile(scope, join(dirname(path), 'hooks.json'))]),
        { scope, path, name: path, hooks: fieldsOf(values.hooks) },
      ]),
    ...plugins.map((plugin) => {
      const path = partOf(plugin, 'hooks', join('hooks', 'hooks.json'));
      return inFile('plugin', path, `${plugin.id}:${relative(plugin.folder, path).replaceAll('\\', '/')}`);
    }),
  ];
}

/** A hook runs only once the user has trusted it. Whether it has changed since then is not checked. */
export function hookEntries(project: Project, plugins: readonly Plugin[]): ConfigEntry[] {
  const states = fieldsOf(fieldsOf(project.user.values.hooks).state);
  const isOff = fieldsOf(project.get('features')).hooks === false;
  return sourcesOf(project, plugins).flatMap((source) =>
    hooksIn(source, EVENTS).map(({ entry, event, place }) => {
      const state = fieldsOf(states[[source.name, event.replace(/\B[A-Z]/g, '_$&').toLowerCase(), ...place].join(':')]);
      if (isOff || state.enabled === false) return notLoaded(entry, 'disabled');
      return state.trusted_hash || source.scope === 'managed' ? entry : notLoaded(entry, 'not trusted yet: see /hooks');
    }),
  );
}
