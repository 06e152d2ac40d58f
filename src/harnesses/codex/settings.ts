import { join } from 'node:path';
import { ancestorsOf } from '../../platform/files.ts';
import { mainCheckoutOf } from '../../platform/repository.ts';
import { type Fields, fieldsOf, textOf, textsOf } from '../../text/json-values.ts';

export const SYSTEM_FOLDER = '/etc/codex';
export const DEVELOPER_INSTRUCTIONS = 'developer_instructions';
/** From this client on, a profile is a file that a flag chooses, and `profile =` in config.toml is an error. */
export const PROFILE_FILES_SINCE = '0.134.0';

export interface Layer {
  scope: string;
  path: string;
  values: Fields;
}

export interface SettingsReader {
  toml(path: string): Fields;
  exists(path: string): boolean;
}

export interface Settings {
  /** From the project's root down to the working folder. */
  folders: string[];
  /** The one that wins first. */
  layers: Layer[];
  user: Layer;
  get(key: string): unknown;
}

/** What an earlier client took from the profile that config.toml selects. */
export const inlineProfileOf = ({ values }: Layer): Fields =>
  fieldsOf(fieldsOf(values.profiles)[textOf(values.profile)]);

/** The client's settings in a working folder. A project's own files count only once it is trusted. */
export function readSettings(files: SettingsReader, home: string, cwd: string | null, profile?: string): Settings {
  const layer = (scope: string, path: string): Layer => ({ scope, path, values: files.toml(path) });
  const user = layer('user', join(home, 'config.toml'));
  const { project_root_markers, projects } = user.values;
  const markers = Array.isArray(project_root_markers) ? textsOf(project_root_markers) : ['.git'];
  const above = cwd ? ancestorsOf(cwd) : [];
  const rootAt = above.findIndex((folder) => markers.some((marker) => files.exists(join(folder, marker))));
  const folders = above.slice(0, rootAt + 1 || 1);
  const trust = [...folders, ...folders.slice(-1).map(mainCheckoutOf)]
    .map((folder) => fieldsOf(fieldsOf(projects)[folder]).trust_level)
    .find(Boolean);
  const own =
    trust === 'trusted' ? folders.map((folder) => join(folder, '.codex')).filter((folder) => folder !== home) : [];
  const layers = [
    ...own.map((folder) => layer('project', join(folder, 'config.toml'))),
    ...(profile ? [layer('profile', join(home, `${profile}.config.toml`))] : []),
    user,
    layer('managed', join(SYSTEM_FOLDER, 'config.toml')),
  ];
  return {
    folders: folders.reverse(),
    layers,
    user,
    get: (key) => layers.find(({ values }) => key in values)?.values[key],
  };
}
