import { join, resolve } from 'node:path';
import type { ConfigFiles } from '../../../config/config-files.ts';
import { isInside } from '../../../platform/files.ts';
import { type Fields, fieldsOf, textOf, textsOf } from '../../../text/json-values.ts';

export interface Extension {
  folder: string;
  manifestPath: string;
  manifest: Fields;
  contextFiles: string[];
}

/** A rule is a folder, with `*` for all below it and `!` to turn the extension off there. The last that matches holds. */
function isEnabled(rules: readonly string[], cwd: string): boolean {
  const slashed = (path: string) => `/${path.replaceAll('\\', '/')}/`.replace(/\/+/g, '/');
  const last = rules.findLast((rule) => {
    const folder = slashed(rule.replace(/^!|\*$/g, ''));
    return rule.endsWith('*') ? slashed(cwd).startsWith(folder) : slashed(cwd) === folder;
  });
  return !last?.startsWith('!');
}

export function enabledExtensions(files: ConfigFiles, userFolder: string): Extension[] {
  const root = join(userFolder, 'extensions');
  const enablement = files.json(join(root, 'extension-enablement.json'));
  return files.list(root).flatMap(({ path, isFolder }) => {
    if (!isFolder) return [];
    // A linked extension is read where it is being written.
    const install = files.json(join(path, '.gemini-extension-install.json'));
    const folder = (install.type === 'link' && textOf(install.source)) || path;
    const manifestPath = join(folder, 'gemini-extension.json');
    const manifest = files.json(manifestPath);
    const name = textOf(manifest.name);
    if (!name || !isEnabled(textsOf(fieldsOf(enablement[name]).overrides), files.environment.cwd)) return [];
    const contextFiles = textsOf([manifest.contextFileName ?? 'GEMINI.md'].flat())
      .map((own) => resolve(folder, own))
      .filter((own) => isInside(folder, own));
    return { folder, manifestPath, manifest, contextFiles };
  });
}
