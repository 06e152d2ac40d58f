import { join } from 'node:path';
import { memoizeByText } from '../../collections/memoize.ts';
import type { Environment } from '../../platform/environment.ts';
import { namesIn, statIfAny } from '../../platform/files.ts';
import { gitRootOf, mainCheckoutOf } from '../../platform/repository.ts';
import { type Fields, fieldsOf, textsOf } from '../../text/json-values.ts';
import { configFolder, managedFolder } from './paths.ts';

export type Scope = 'managed' | 'local' | 'project' | 'user';

/** The drop-in files are laid over the main one in alphabetical order. */
export function managedFiles(folder = managedFolder()): string[] {
  const dropIns = join(folder, 'managed-settings.d');
  const names = (statIfAny(dropIns) ? namesIn(dropIns) : []).filter((name) => /^[^.].*\.json$/.test(name));
  return [
    ...names
      .sort()
      .reverse()
      .map((name) => join(dropIns, name)),
    join(folder, 'managed-settings.json'),
  ];
}

export const userSettingsPath = (environment: Environment): string => join(configFolder(environment), 'settings.json');

/** The client's settings files, the one that wins first. */
export function settingsFiles(environment: Environment, project: string | null): { scope: Scope; path: string }[] {
  const user = userSettingsPath(environment);
  const root = project && gitRootOf(project);
  const inFolders = (scope: Scope, name: string, folders: (string | null | undefined)[]) =>
    [...new Set(folders)]
      .flatMap((folder) => (folder ? [{ scope, path: join(folder, '.claude', name) }] : []))
      .filter(({ path }) => path !== user);
  return [
    ...managedFiles().map((path) => ({ scope: 'managed' as const, path })),
    ...inFolders('local', 'settings.local.json', [root && mainCheckoutOf(root), root, project]),
    ...inFolders('project', 'settings.json', [project]),
    { scope: 'user', path: user },
  ];
}

const valueAt = (layer: Fields, keys: readonly string[]) =>
  keys.reduce<unknown>((value, key) => fieldsOf(value)[key], layer);

/** The client's settings and environment variables, looked up in their order of precedence. */
export class ClientSettings {
  readonly layers: readonly Fields[];
  readonly #shell: Environment['variables'];

  constructor(layers: readonly Fields[] = [], shell: Environment['variables'] = {}) {
    this.layers = layers;
    this.#shell = shell;
  }

  get(...keys: string[]): unknown {
    for (const layer of this.layers) {
      const value = valueAt(layer, keys);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** Lists add up across the layers. */
  joined(...keys: string[]): string[] {
    return this.inEachLayer(keys).flatMap(textsOf);
  }

  /** Maps are merged key by key. */
  merged(key: string): Fields {
    return Object.assign({}, ...this.inEachLayer([key]).map(fieldsOf).reverse());
  }

  inEachLayer(keys: readonly string[]): unknown[] {
    return this.layers.map((layer) => valueAt(layer, keys));
  }

  /** A variable in a settings file's `env` beats the shell's. */
  readonly variable = memoizeByText((name) => {
    const value = this.get('env', name) ?? this.#shell[name];
    return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
  });

  isOn(name: string): boolean {
    return /^(1|true|yes|on)$/i.test(this.variable(name));
  }
}
