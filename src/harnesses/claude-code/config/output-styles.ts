import { basename, join } from 'node:path';
import type { ConfigEntry } from '../../../config/config.ts';
import { notLoaded } from '../../../config/resolver.ts';
import { readSkillFile, skillEntry } from '../../../config/skill-file.ts';
import { textOf } from '../../../text/json-values.ts';
import type { Plugin } from './plugins.ts';
import type { Project } from './project.ts';

export function outputStyleEntries(
  { files, settings, managed, inProject, user, count }: Project,
  plugins: readonly Plugin[],
): ConfigEntry[] {
  const places = [
    ...[managed, ...inProject, user].map((place) => ({ ...place, prefix: '' })),
    ...plugins.map(({ name, folder }) => ({ scope: 'plugin', folder, prefix: `${name}:` })),
  ];
  let chosen: string | null = textOf(settings.get('outputStyle'));
  return places.flatMap(({ scope, folder, prefix }) =>
    files.markdownUnder(join(folder, 'output-styles')).flatMap((path) => {
      const style = readSkillFile(files, path);
      if (!style) return [];
      const name = prefix + (style.declaredName || basename(path, '.md'));
      const entry: ConfigEntry = {
        ...skillEntry(style, { name, scope, line: style.body.trim() }, count),
        kind: 'outputStyle',
        key: '',
        onDemandTokens: null,
        listing: undefined,
        bundledTokens: undefined,
        modifiedAt: undefined,
      };
      if (name !== chosen) return [notLoaded(entry, 'not the chosen style')];
      chosen = null;
      return [entry];
    }),
  );
}
