import { join } from 'node:path';
import type { ConfigFiles } from '../../../config/config-files.ts';
import type { Count } from '../../../config/resolver.ts';
import { ancestorsOf, realPath } from '../../../platform/files.ts';
import { gitRootOf, mainCheckoutOf } from '../../../platform/repository.ts';
import { type Fields, fieldsOf } from '../../../text/json-values.ts';
import { configFolder, managedFolder } from '../paths.ts';
import { ClientSettings, settingsFiles } from '../settings.ts';

export interface Place {
  scope: string;
  folder: string;
}

/** What every part of the resolver needs to know of the folder that the client would start in. */
export interface Project {
  files: ConfigFiles;
  cwd: string;
  /** The repository's root, or else the working folder. */
  root: string;
  /** The checkout that it is a worktree of, or else the same. */
  mainRoot: string;
  userFolder: string;
  settings: ClientSettings;
  settingsLayers: { scope: string; path: string; values: Fields }[];
  /** The few keys of .claude.json that bear on the context. The rest of it, sign-in included, is not kept. */
  state: { path: string; mcpServers: Fields; skillUsage: Fields; pluginUsage: Fields; ofProject: Fields };
  /** Where skills, commands, agents and styles live. */
  managed: Place;
  user: Place;
  /** The nearest first, up to the repository's root. */
  inProject: Place[];
  count: Count;
}

const STATE_LIMIT_MEBIBYTES = 64;

function readSettings(files: ConfigFiles, path: string): Fields {
  const values = files.json(path);
  if (typeof (values.model ?? '') === 'string') return values;
  files.flaw('broken-json', path, { detail: '"model" must be text', fix: 'Put the name of the model in quotes.' });
  return {};
}

/** `tried` is laid over the settings, to see what it would do. */
export function openProject(files: ConfigFiles, tried: Fields = {}): Omit<Project, 'count'> {
  const { environment } = files;
  const { cwd, home, variables } = environment;
  const gitRoot = gitRootOf(cwd);
  const root = gitRoot ?? cwd;
  const mainRoot = mainCheckoutOf(root);
  const userFolder = configFolder(environment);
  const settingsLayers = settingsFiles(environment, cwd).map((file) => ({
    ...file,
    values: readSettings(files, file.path),
  }));
  const path = join(variables.CLAUDE_CONFIG_DIR || environment.dataFolder ? userFolder : home, '.claude.json');
  const { mcpServers, skillUsage, pluginUsage, projects } = files.json(path, { limitMebibytes: STATE_LIMIT_MEBIBYTES });
  const ofProject = fieldsOf(fieldsOf(projects)[mainRoot.replaceAll('\\', '/')]);
  const above = ancestorsOf(cwd);
  const homeAt = above.indexOf(realPath(home));
  const searched = above.slice(
    0,
    Math.min(gitRoot ? above.indexOf(gitRoot) + 1 : Infinity, homeAt < 0 ? Infinity : homeAt),
  );
  return {
    files,
    cwd,
    root,
    mainRoot,
    userFolder,
    settings: new ClientSettings([tried, ...settingsLayers.map((layer) => layer.values)], variables),
    settingsLayers,
    state: {
      path,
      mcpServers: fieldsOf(mcpServers),
      skillUsage: fieldsOf(skillUsage),
      pluginUsage: fieldsOf(pluginUsage),
      ofProject,
    },
    managed: { scope: 'managed', folder: join(managedFolder(), '.claude') },
    user: { scope: 'user', folder: userFolder },
    inProject: searched.map((folder) => ({ scope: 'project', folder: join(folder, '.claude') })),
  };
}

/** Where the project keeps one kind of thing. A worktree that has no such folder uses the main checkout's. */
export function placesInProject({ files, root, mainRoot, inProject }: Project, kind: string): Place[] {
  const borrows = mainRoot !== root && !files.exists(join(root, '.claude', kind));
  return borrows ? [...inProject, { scope: 'project', folder: join(mainRoot, '.claude') }] : inProject;
}
