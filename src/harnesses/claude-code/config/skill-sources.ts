import { basename, dirname, join, relative } from 'node:path';
import { sortByName } from '../../../config/config-files.ts';
import { readSkillFile, SKILL_FILE, type SkillFile, skillPathsIn } from '../../../config/skill-file.ts';
import { declaredPaths, type Plugin } from './plugins.ts';
import { type Project, placesInProject } from './project.ts';
import { SYNCED_SKILL_PREFIX, syncedFolders } from './synced.ts';

export interface FoundSkill extends SkillFile {
  name: string;
  scope: string;
  plugin?: string;
  isCommand: boolean;
}

type Named = Pick<FoundSkill, 'name' | 'path' | 'scope' | 'plugin' | 'isCommand'>;

/** `commands/git/push.md` is `git:push`. */
export const nameFromPath = (root: string, path: string): string =>
  (relative(root, basename(path) === SKILL_FILE ? dirname(path) : path) || basename(path))
    .replace(/\.md$/, '')
    .replace(/[\\/]/g, ':');

export const markdownAt = ({ files }: Project, path: string, stopsAt?: string): string[] =>
  path.endsWith('.md') ? [path] : files.markdownUnder(path, stopsAt);

const commandsIn = (project: Project, root: string, scope: string): Named[] =>
  markdownAt(project, root, SKILL_FILE).map((path) => ({
    name: nameFromPath(root, path),
    path,
    scope,
    isCommand: true,
  }));

const asSkill = (path: string, scope: string): Named => ({
  name: basename(dirname(path)),
  path,
  scope,
  isCommand: false,
});

function pluginCommands(project: Project, plugin: Plugin): Named[] {
  const declared = declaredPaths(plugin, 'commands');
  return (declared.length ? declared : [join(plugin.folder, 'commands')]).flatMap((root) =>
    commandsIn(project, root, 'plugin'),
  );
}

function pluginSkills({ files }: Project, plugin: Plugin): Named[] {
  const usual = join(plugin.folder, 'skills');
  const folders = [...(plugin.listsAllSkills ? [] : [usual]), ...declaredPaths(plugin, 'skills')];
  const isOneSkill = !files.exists(usual) && folders.length === 1 && files.exists(join(plugin.folder, SKILL_FILE));
  return [...new Set(isOneSkill && !plugin.listsAllSkills ? [plugin.folder] : folders)]
    .flatMap((folder) =>
      files.exists(join(folder, SKILL_FILE)) ? [join(folder, SKILL_FILE)] : skillPathsIn(files, folder),
    )
    .map((path) => ({ ...asSkill(path, 'plugin'), ...(dirname(path) === plugin.folder && { name: '' }) }));
}

/** Every skill and command in the order of the listing, which is also that in which they win a name. */
export function findSkills(project: Project, plugins: readonly Plugin[]): FoundSkill[] {
  const { files, managed, user } = project;
  const places = (kind: string) => [managed, user, ...placesInProject(project, kind)];
  const ofPlugins = (find: typeof pluginSkills) =>
    plugins.flatMap((plugin) => find(project, plugin).map((named) => ({ ...named, plugin: plugin.name })));
  const named = [
    ...places('skills').flatMap(({ folder, scope }) =>
      skillPathsIn(files, join(folder, 'skills')).map((path) => asSkill(path, scope)),
    ),
    ...sortByName(
      places('commands').flatMap(({ folder, scope }) => commandsIn(project, join(folder, 'commands'), scope)),
    ),
    ...ofPlugins(pluginCommands),
    ...ofPlugins(pluginSkills),
    ...syncedFolders(project, 'skills')
      .flatMap((folder) => skillPathsIn(files, folder))
      .map((path) => ({ ...asSkill(path, 'synced'), name: SYNCED_SKILL_PREFIX + basename(dirname(path)) })),
  ];
  const seen = new Set<string>();
  return named.flatMap((found: Named) => {
    const identity = `${found.plugin} ${files.realPath(found.path)}`;
    const skill = seen.has(identity) ? null : readSkillFile(files, found.path);
    seen.add(identity);
    if (!skill) return [];
    const name = found.plugin ? `${found.plugin}:${found.name || skill.declaredName || found.plugin}` : found.name;
    return [{ ...skill, ...found, name }];
  });
}
