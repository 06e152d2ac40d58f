import { resolveModel } from '../../../models/resolve.ts';
import { countOf, type Fields, fieldsOf, numberOf } from '../../../text/json-values.ts';
import type { ClientSettings } from '../settings.ts';

/** A line of the skill listing, by its length with and without its description. */
export interface ListedSkill {
  name: string;
  fullLength: number;
  bareLength: number;
}

/** The lines of client 2.1.358's own skills. The bundled ones never lose their descriptions. */
const BUNDLED = {
  dataviz: 1447,
  'update-config': 707,
  'keybindings-help': 248,
  'code-review': 1075,
  simplify: 188,
  'fewer-permission-prompts': 191,
  loop: 344,
  'claude-api': 1186,
  'workflow-authoring': 252,
  run: 368,
  'plugin-authoring': 275,
};
const BUILT_IN_COMMANDS = { init: 67, 'security-review': 90 };

const USUAL_FRACTION = 0.01;
const HALF_LIFE_MS = 7 * 86_400_000;

export function listingBudget(model: string, modelWindow: number, settings: ClientSettings): number {
  const fraction = numberOf(settings.get('skillListingBudgetFraction'));
  const charactersPerToken = resolveModel(model).tokenizer === 'claude' ? 3 : 4;
  const share = Math.floor(
    modelWindow * charactersPerToken * (fraction > 0 && fraction <= 1 ? fraction : USUAL_FRACTION),
  );
  return countOf(Number(settings.variable('SLASH_COMMAND_TOOL_CHAR_BUDGET'))) || share;
}

export function builtInSkills(ownNames: ReadonlySet<string>, settings: ClientSettings): ListedSkill[] {
  if (settings.get('disableBundledSkills') === true || settings.isOn('CLAUDE_CODE_DISABLE_BUNDLED_SKILLS')) return [];
  return Object.entries({ ...BUNDLED, ...BUILT_IN_COMMANDS }).flatMap(([name, fullLength]) => {
    const override = settings.get('skillOverrides', name);
    const bareLength = `- ${name}`.length;
    if (ownNames.has(name) || override === 'off' || override === 'user-invocable-only') return [];
    return override === 'name-only'
      ? [{ name, fullLength: bareLength, bareLength }]
      : [{ name, fullLength, bareLength: name in BUNDLED ? fullLength : bareLength }];
  });
}

export const listingLength = (lengths: readonly number[]): number =>
  lengths.reduce((sum, length) => sum + length + 1, lengths.length ? -1 : 0);

/** Every name is listed. Descriptions go to the most used skills first, then in order, to each that still fits. */
export function skillsLeftBare(
  skills: readonly ListedSkill[],
  budget: number,
  usage: Fields,
  now: number,
): Set<ListedSkill> {
  const score = ({ name }: ListedSkill) => {
    const { usageCount, lastUsedAt } = fieldsOf(usage[name]);
    return countOf(usageCount) * Math.max(0.1, 0.5 ** (Math.max(0, now - Number(lastUsedAt)) / HALF_LIFE_MS) || 0);
  };
  let room = budget - listingLength(skills.map((skill) => skill.bareLength));
  const bare = new Set<ListedSkill>();
  for (const skill of skills.toSorted((a, b) => score(b) - score(a))) {
    const cost = skill.fullLength - skill.bareLength;
    if (cost > 0 && cost > room) bare.add(skill);
    else room -= cost;
  }
  return bare;
}
