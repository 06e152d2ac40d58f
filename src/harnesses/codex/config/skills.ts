import { basename, dirname, join } from 'node:path';
import type { Budget, ConfigEntry } from '../../../config/config.ts';
import { notLoaded } from '../../../config/resolver.ts';
import { checkAgainstSpec, readSkillFile, SKILL_FILE, skillEntry } from '../../../config/skill-file.ts';
import { filesUnder } from '../../../platform/files.ts';
import { fieldsOf, listOf, textOf } from '../../../text/json-values.ts';
import { USABLE_SHARE } from '../catalogue.ts';
import { SYSTEM_FOLDER } from '../settings.ts';

import { type Plugin, partOf } from './plugins.ts';
import type { Project } from './project.ts';

const LISTING = { windowShare: 0.02, descriptionLength: 1024, deepestFolder: 6 };

export function skillEntries(
  { files, home, folders, layers, get, count }: Project,
  plugins: readonly Plugin[],
  modelWindow: number,
): { entries: ConfigEntry[]; budget: Budget } {
  const roots: (readonly [scope: string, root: string, prefix?: string])[] = [
    ...folders.flatMap((folder) =>
      ['.agents', '.codex'].map((name) => ['project', join(folder, name, 'skills')] as const),
    ),
    ['user', join(files.environment.home, '.agents', 'skills')],
    ['user', join(home, 'skills')],
    ['managed', join(SYSTEM_FOLDER, 'skills')],
    ...plugins.map((plugin) => ['plugin', partOf(plugin, 'skills', 'skills'), `${plugin.name}:`] as const),
  ];
  const settings = layers.flatMap(({ values }) => listOf(fieldsOf(values.skills).config).map(fieldsOf));
  const isDescribed = fieldsOf(get('features')).omit_skill_descriptions === false;
  const seen = new Set<string>();
  const listedAt = new Map<string, string>();
  const entries = roots.flatMap(([scope, root, prefix = '']) =>
    (files.exists(root) ? filesUnder(root, (name) => name === SKILL_FILE, LISTING.deepestFolder).sort() : []).flatMap(
      (path): ConfigEntry[] => {
        const place = path.slice(root.length + 1);
        const skill = /(^|[\\/])\./.test(place) || seen.has(files.realPath(path)) ? null : readSkillFile(files, path);
        seen.add(files.realPath(path));
        if (!skill) return [];
        const name = prefix + (skill.declaredName || basename(dirname(path)));
        const isImplicit = !/^\s*allow_implicit_invocation:\s*false/m.test(
          files.text(join(dirname(path), 'agents', 'openai.yaml')) ?? '',
        );
        const description = isDescribed
          ? `${skill.description.replace(/\s+/g, ' ').slice(0, LISTING.descriptionLength)} `
          : '';
        const entry = skillEntry(
          skill,
          { name, scope, line: isImplicit ? `- ${name}: ${description}(file: r0/${place})` : null },
          count,
        );
        if (
          settings.some(
            (own) => own.enabled === false && (own.name === name || [path, dirname(path)].includes(textOf(own.path))),
          )
        )
          return [notLoaded(entry, 'disabled')];
        checkAgainstSpec(files, skill, entry.name);
        if (!skill.description) return [notLoaded(entry, 'it has no description')];
        if (!isImplicit) return [{ ...entry, note: 'only you can invoke it' }];
        const twin = listedAt.get(name);
        if (twin)
          files.flaw('skill-duplicate', path, {
            subject: entry.name,
            detail: `also in ${files.nameOf(twin)}`,
            tokens: entry.tokens ?? 0,
            fix: 'Keep one copy.',
          });
        listedAt.set(name, path);
        return [isDescribed ? entry : { ...entry, listing: 'name-only', note: 'Codex lists names and paths' }];
      },
    ),
  );
  const limit = Math.floor((modelWindow / USABLE_SHARE) * LISTING.windowShare);
  let wanted = 0;
  for (const { name, path, tokens } of entries.filter((entry) => entry.loading === 'always')) {
    wanted += tokens ?? 0;
    if (wanted > limit)
      files.flaw('skill-listing-overflow', path, {
        subject: name,
        tokens: tokens ?? 0,
        fix: 'Codex shortens descriptions first, then leaves skills out. Remove or disable those that you do not use.',
      });
  }
  return { entries, budget: { name: 'Skill listing', unit: 'tokens', limit, wanted } };
}
