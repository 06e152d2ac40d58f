import { join, resolve } from 'node:path';
import { isInside } from '../../../platform/files.ts';
import { type Fields, fieldsOf, textOf } from '../../../text/json-values.ts';
import { toLabel } from '../../../text/plain-text.ts';
import { isAtLeast } from '../../shared/versions.ts';
import type { Project } from './project.ts';

export interface Plugin {
  /** `name@marketplace` */
  id: string;
  name: string;
  folder: string;
  manifest: Fields;
}

/** Where its manifest says that one kind of part is, or else the usual place. */
export function partOf({ folder, manifest }: Plugin, key: string, usual: string): string {
  const path = resolve(folder, textOf(manifest[key]) || usual);
  return isInside(folder, path) ? path : join(folder, usual);
}

/** The client runs the copy in its cache: the one named `local`, or else the newest version. */
export function enabledPlugins({ files, home, layers }: Project): Plugin[] {
  const settings: Fields = Object.assign({}, ...layers.toReversed().map(({ values }) => fieldsOf(values.plugins)));
  return Object.entries(settings).flatMap(([id, own]) => {
    const [, name, marketplace] = /^([\w.-]+)@([\w.-]+)$/.exec(id) ?? [];
    if (!name || !marketplace || fieldsOf(own).enabled === false) return [];
    const versions = files
      .list(join(home, 'plugins', 'cache', marketplace, name))
      .filter(({ isFolder }) => isFolder)
      .sort((a, b) => Number(isAtLeast(a.name, b.name)) - Number(isAtLeast(b.name, a.name)));
    const folder = (versions.find((version) => version.name === 'local') ?? versions.at(-1))?.path;
    if (!folder) return [];
    const manifest = files.json(join(folder, '.codex-plugin', 'plugin.json'));
    return { id, name: toLabel(textOf(manifest.name) || name), folder, manifest };
  });
}
