import { basename, dirname } from 'node:path';
import type { ConfigEntry } from './config.ts';
import type { ConfigFiles } from './config-files.ts';
import { isTrue } from './front-matter.ts';
import { type Count, notLoaded } from './resolver.ts';
import {
  checkAgainstSpec,
  readSkillFile,
  SKILL_FILE,
  type SkillFile,
  shadow,
  skillEntry,
  skillPathsIn,
} from './skill-file.ts';

export type ScopedFolder = readonly [scope: string, folder: string];

/** How one client lists skills in the XML that the Agent Skills standard suggests. */
export interface SkillListing {
  count: Count;
  /** The tags of one skill's entry, in order. */
  tagsOf(skill: SkillFile, name: string, scope: string): Record<string, string>;
  /** It searches a folder to any depth. */
  isDeep?: boolean;
  /** It does not take the folder's name for a skill that gives none. */
  needsName?: boolean;
  /** It leaves a skill with `disable-model-invocation` out of the listing. */
  hidesManual?: boolean;
  disabled?: readonly string[];
}

export const usualTags = ({ description, path }: SkillFile, name: string) => ({ name, description, location: path });

/** The skills in these folders. Of two with one name, the first wins. */
export function listedSkills(files: ConfigFiles, roots: readonly ScopedFolder[], listing: SkillListing): ConfigEntry[] {
  const [winners, seen] = [new Map<string, string>(), new Set<string>()];
  const pathsIn = (root: string) =>
    listing.isDeep
      ? files.markdownUnder(root, SKILL_FILE).filter((path) => basename(path) === SKILL_FILE)
      : skillPathsIn(files, root);
  return roots.flatMap(([scope, root]) =>
    pathsIn(root).flatMap((path) => {
      const skill = seen.has(files.realPath(path)) ? null : readSkillFile(files, path);
      seen.add(files.realPath(path));
      if (!skill) return [];
      const name = skill.declaredName || basename(dirname(path));
      const tags = Object.entries(listing.tagsOf(skill, name, scope)).map(
        ([tag, text]) => `    <${tag}>${text}</${tag}>`,
      );
      const isManual = listing.hidesManual && isTrue(skill.data['disable-model-invocation']);
      const line = isManual ? null : ['  <skill>', ...tags, '  </skill>'].join('\n');
      const entry = skillEntry(skill, { name, scope, line }, listing.count);
      const winner = winners.get(name);
      if (winner) return [shadow(files, entry, winner)];
      checkAgainstSpec(files, skill, entry.name);
      if (!skill.description || (listing.needsName && !skill.declaredName))
        return [notLoaded(entry, `it needs ${listing.needsName ? 'a name and ' : ''}a description`)];
      winners.set(name, path);
      return [listing.disabled?.includes(name) ? notLoaded(entry, 'disabled') : entry];
    }),
  );
}

/** Agents of which only a line is sent, in the tool that starts them. Of two with one name, the first wins. */
export function listedAgents(
  files: ConfigFiles,
  roots: readonly ScopedFolder[],
  count: Count,
  whyUnlisted: (agent: SkillFile) => string | false,
): ConfigEntry[] {
  const winners = new Map<string, string>();
  return roots.flatMap(([scope, root]) =>
    files.markdownUnder(root).flatMap((path) => {
      const agent = readSkillFile(files, path);
      if (!agent) return [];
      const name = agent.declaredName || basename(path).replace(/(\.agent)?\.md$/, '');
      const listed = skillEntry(agent, { name, scope, line: `- ${name}: ${agent.description}` }, count);
      const entry: ConfigEntry = { ...listed, kind: 'agent', listing: undefined, bundledTokens: undefined };
      const [winner, reason] = [winners.get(name), whyUnlisted(agent)];
      if (winner) return [shadow(files, entry, winner)];
      winners.set(name, path);
      return [reason ? notLoaded(entry, reason) : entry];
    }),
  );
}
