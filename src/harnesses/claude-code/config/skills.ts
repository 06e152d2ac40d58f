import type { Budget, ConfigEntry } from '../../../config/config.ts';
import { isTrue, scalarOf } from '../../../config/front-matter.ts';
import { notLoaded } from '../../../config/resolver.ts';
import { checkAgainstSpec, shadow, skillEntry } from '../../../config/skill-file.ts';
import { countOf, epochOf, fieldsOf, numberOf } from '../../../text/json-values.ts';
import { toLabel } from '../../../text/plain-text.ts';
import { scopeOf } from './instruction-files.ts';
import { builtInSkills, type ListedSkill, listingLength, skillsLeftBare } from './listing-budget.ts';
import type { Plugin } from './plugins.ts';
import type { Project } from './project.ts';
import { type FoundSkill, findSkills } from './skill-sources.ts';

const USUAL_DESCRIPTION_CAP = 1536;
const FALLBACK_LENGTH = 100;

/** Without a description, the client lists the first line of the body. */
function listedText({ description, data, body, isCommand }: FoundSkill): string {
  const first = description ? '' : (/\S.*/.exec(body)?.[0] ?? '').trim().replace(/^#+\s+/, '');
  const fallback =
    first.length > FALLBACK_LENGTH
      ? `${first.slice(0, FALLBACK_LENGTH - 3)}...`
      : first || (isCommand ? 'Custom command' : 'Skill');
  const text = [description || fallback, scalarOf(data.when_to_use)].filter(Boolean).join(' - ');
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}

function bareLine({ name, declaredName, plugin, isCommand }: FoundSkill): string {
  const alias = plugin && !declaredName.startsWith(`${plugin}:`) ? `${plugin}:${declaredName}` : declaredName;
  return declaredName && alias !== name && (plugin || !isCommand) ? `- ${name} (${alias})` : `- ${name}`;
}

function whyUnlisted(skill: FoundSkill, override: unknown): string | null {
  const globs = skill.plugin || skill.isCommand ? [] : scopeOf(skill.data.paths);
  if (isTrue(skill.data['disable-model-invocation']) || override === 'user-invocable-only')
    return 'only you can invoke it';
  if (skill.plugin && !skill.description && !skill.data.when_to_use)
    return "a plugin's skill is not listed without a description";
  return globs.length ? `listed when ${toLabel(globs.join(', '), 60)} is read` : null;
}

function flagDuplicates({ files }: Project, listed: readonly { skill: FoundSkill; entry: ConfigEntry }[]): void {
  const firsts = new Map<string, ConfigEntry>();
  for (const { skill, entry } of listed) {
    const identity = `${skill.name.slice(skill.plugin ? skill.plugin.length + 1 : 0)} ${skill.description}`;
    const first = firsts.get(identity);
    if (first)
      files.flaw('skill-duplicate', first.path, {
        subject: first.name,
        detail: `also as ${entry.name}`,
        tokens: entry.tokens ?? 0,
      });
    else firsts.set(identity, entry);
  }
}

export function skillEntries(
  project: Project,
  plugins: readonly Plugin[],
  limit: number,
): { entries: ConfigEntry[]; budget: Budget } {
  const { files, settings, count } = project;
  const cap = countOf(settings.get('skillListingMaxDescChars')) || USUAL_DESCRIPTION_CAP;
  const winners = new Map<string, string>();
  const listed: (ListedSkill & { skill: FoundSkill; entry: ConfigEntry })[] = [];
  const entries = findSkills(project, plugins).map((skill) => {
    const override = skill.plugin ? undefined : settings.get('skillOverrides', skill.name);
    const [bare, text, note] = [bareLine(skill), listedText(skill), whyUnlisted(skill, override)];
    const line =
      override === 'name-only' ? bare : `${bare}: ${text.length > cap ? `${text.slice(0, cap - 1)}…` : text}`;
    const entry = skillEntry(skill, { name: skill.name, scope: skill.scope, line: note ? null : line }, count);
    const { usageCount, lastUsedAt } = fieldsOf(project.state.skillUsage[skill.name]);
    if (countOf(usageCount)) entry.lastUsedAt = epochOf(numberOf(lastUsedAt)) ?? undefined;
    const winner = winners.get(skill.name);
    if (winner) return shadow(files, entry, winner);
    if (!note) winners.set(skill.name, skill.path);
    if (override === 'off') return notLoaded(entry, 'off in skillOverrides');
    if (!note || skill.plugin) checkAgainstSpec(files, skill, entry.name);
    if (note) return { ...entry, note };
    if (override === 'name-only') Object.assign(entry, { listing: 'name-only', note: 'name-only in skillOverrides' });
    else if (text.length > cap)
      files.flaw('skill-description-cut', skill.path, {
        subject: entry.name,
        detail: `${text.length} characters, cut at ${cap}`,
        tokens: count(text.slice(cap)),
      });
    listed.push({ name: skill.name, fullLength: line.length, bareLength: bare.length, skill, entry });
    return entry;
  });

  const all = [...listed, ...builtInSkills(new Set(winners.keys()), settings)];
  const leftBare = skillsLeftBare(all, limit, project.state.skillUsage, Date.now());
  for (const { skill, entry } of listed.filter((line) => leftBare.has(line))) {
    const tokens = count(`${bareLine(skill)}\n`);
    files.flaw('skill-listing-overflow', skill.path, { subject: entry.name, tokens: (entry.tokens ?? 0) - tokens });
    Object.assign(entry, { tokens, listing: 'name-only', note: 'name only: over the budget' });
  }
  flagDuplicates(project, listed);
  return {
    entries,
    budget: {
      name: 'Skill listing',
      unit: 'characters',
      limit,
      wanted: listingLength(all.map((line) => line.fullLength)),
    },
  };
}
