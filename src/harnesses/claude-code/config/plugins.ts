import { join, resolve } from 'node:path';
import { isInside, realPath } from '../../../platform/files.ts';
import { type Fields, fieldsOf, listOf, textOf, textsOf } from '../../../text/json-values.ts';
import { toLabel } from '../../../text/plain-text.ts';
import type { Project } from './project.ts';
import { syncedFolders } from './synced.ts';

export interface Plugin {
  /** As `enabledPlugins` names it. */
  id: string;
  name: string;
  folder: string;
  /** Its manifest, over what its marketplace says of it. */
  manifest: Fields;
  manifestPath: string;
  /** It shares its folder with the marketplace's other plugins, so only the skills that it lists are its own. */
  listsAllSkills: boolean;
}

const MANIFEST = join('.claude-plugin', 'plugin.json');

/** The paths that a manifest gives for one kind of part, inside the plugin. */
export const declaredPaths = ({ folder, manifest }: Plugin, key: string): string[] =>
  textsOf([manifest[key]].flat())
    .map((path) => resolve(folder, path))
    .filter((path) => isInside(folder, path));

function readPlugin({ files }: Project, folder: string, id: string, listing: Fields = {}): Plugin[] {
  const manifestPath = join(folder, MANIFEST);
  const own = files.json(manifestPath);
  if (files.flaws.some(({ id, path }) => id === 'broken-json' && path === manifestPath)) return [];
  const listsAllSkills = Boolean(listing.skills) && /^\.\/?$/.test(textOf(listing.source));
  return [
    {
      id,
      name: toLabel(textOf(own.name) || id.replace(/@[^@]*$/, '')),
      folder: resolve(folder),
      manifest: { ...listing, ...own },
      manifestPath,
      listsAllSkills,
    },
  ];
}

function installedPlugins(project: Project, enabled: Fields): Plugin[] {
  const { files, userFolder, cwd, root, mainRoot } = project;
  const folder = project.settings.variable('CLAUDE_CODE_PLUGIN_CACHE_DIR') || join(userFolder, 'plugins');
  const installed = fieldsOf(files.json(join(folder, 'installed_plugins.json')).plugins);
  const marketplaces = files.json(join(folder, 'known_marketplaces.json'));
  return Object.keys(enabled).flatMap((id) => {
    const [name = '', marketplace = ''] = id.split('@');
    if (!enabled[id] || !(marketplaces[marketplace] ?? project.settings.get('extraKnownMarketplaces', marketplace)))
      return [];
    const { installLocation, source } = fieldsOf(marketplaces[marketplace]);
    const location = textOf(installLocation);
    const catalogue = location ? files.json(join(location, '.claude-plugin', 'marketplace.json')) : {};
    const listing = listOf(catalogue.plugins)
      .map(fieldsOf)
      .find((entry) => entry.name === name);
    // A marketplace in a local folder is read in place. Old versions linger in the cache, so it is never searched.
    const inPlace =
      fieldsOf(source).source === 'directory' && textOf(listing?.source) && resolve(location, textOf(listing?.source));
    const install = [installed[id]]
      .flat()
      .map(fieldsOf)
      .find(
        ({ installPath, projectPath }) =>
          installPath && (!projectPath || [cwd, root, mainRoot].includes(realPath(textOf(projectPath)))),
      );
    const path = inPlace || textOf(install?.installPath);
    return path && files.exists(path) ? readPlugin(project, path, id, listing) : [];
  });
}

export function enabledPlugins(project: Project): Plugin[] {
  const { files, settings, userFolder } = project;
  const enabled = settings.merged('enabledPlugins');
  const amongSkills = files
    .list(join(userFolder, 'skills'))
    .filter(
      ({ name, path, isFolder }) =>
        isFolder && enabled[`${name}@skills-dir`] !== false && files.exists(join(path, MANIFEST)),
    )
    .flatMap(({ name, path }) => readPlugin(project, path, `${name}@skills-dir`));
  const synced = syncedFolders(project, 'plugins')
    .flatMap((folder) => files.list(folder))
    .filter(({ name, isFolder }) => isFolder && enabled[`${name}@synced`] !== false)
    .flatMap(({ name, path }) => readPlugin(project, path, `${name}@synced`));
  return [...installedPlugins(project, enabled), ...amongSkills, ...synced];
}
