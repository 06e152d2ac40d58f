import type { Category } from '../../session/categories.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { estimateImage } from '../../tokens/images.ts';
import { listedName, listingOwners, ownedBy, serverOf } from '../shared/owners.ts';
import type { Part } from '../shared/parts.ts';
import { DEVELOPER_INSTRUCTIONS } from './settings.ts';

const DEVELOPER_KIND = `generic.${DEVELOPER_INSTRUCTIONS}`;

/** Current clients label each part; older files have only how it opens. */
const INJECTED: [kind: string, opening: RegExp | null, Category, label: string][] = [
  ['agents_md', /^(# AGENTS\.md instructions|<user_instructions>)/, 'memory', 'AGENTS.md'],
  [DEVELOPER_KIND, null, 'memory', DEVELOPER_INSTRUCTIONS],
  ['hooks', null, 'hooks', 'Hook output'],
  ['host_skills', /^<skills_instructions>/, 'skills', 'Skill listing'],
  ['skills', /^<skill>/, 'skills', 'Skill'],
  ['tools', /^<tools>/, 'mcp', 'Deferred tool namespaces'],
  ['environments', /^<environment_context>/, 'reminders', 'Environment'],
  ['permissions', /^<permissions instructions>/, 'systemPrompt', 'Permissions'],
  ['multi_agent', /^<multi_agent_/, 'agents', 'Multi-agent instructions'],
  ['model_switch', /^<model_switch>/, 'systemPrompt', 'Instructions for the new model'],
  ['compaction', /^Another language model started to solve/, 'summary', 'Compaction summary'],
  ['apps', /^<(apps_instructions|plugins_instructions|recommended_plugins)>/, 'mcp', 'Apps and plugins'],
  ['collaboration', /^<(collaboration_mode|app-context|personality_spec)>/, 'systemPrompt', 'Mode and style'],
  ['turn_aborted', /^<turn_aborted>/, 'reminders', 'Interruption'],
  ['user_shell', /^<(user_shell_command|subagent_notification)>/, 'toolResults', 'Shell or subagent output'],
];

const MESSAGE_MARKUP = { firstResult: 1 };

function ties(family: string, text: string): Partial<Part> {
  const lines = text.split('\n');
  if (family === 'host_skills') {
    const owners = listingOwners(
      'skill',
      lines,
      (line) => (line.endsWith('SKILL.md)') ? listedName(line) : undefined),
      (line) => /^- \S+ \(file: /.test(line),
    );
    return { owners, listsAll: 'skill' };
  }
  if (family === DEVELOPER_KIND) return { owners: ownedBy('memory', DEVELOPER_INSTRUCTIONS) };
  if (family === 'tools') return { owners: listingOwners('mcp', lines, (line) => serverOf(listedName(line) ?? '')) };
  const skill = family === 'skills' && toLabel(/<name>([^<]*)/.exec(text)?.[1] ?? '');
  return skill ? { label: `Skill ${skill}`, uses: `skill:${skill}` } : {};
}

export const imagePart = (block: Fields): Pick<Part, 'texts' | 'unseen' | 'isOpaque'> => ({
  texts: [],
  unseen: estimateImage(textOf(block.image_url).replace(/^data:[^,]*,/, '')),
  isOpaque: true,
});

/** One message mixes several kinds of part. The base instructions come back with the id `system`. */
export function messageParts(message: Fields): Part[] {
  const kinds = listOf(fieldsOf(message.internal_chat_message_metadata_passthrough).content_item_kinds);
  return listOf(message.content)
    .map(fieldsOf)
    .map((block, index): Part => {
      if (block.type === 'input_image') return { category: 'prompts', label: 'Attached image', ...imagePart(block) };
      const [kind, text] = [textOf(kinds[index]), textOf(block.text)];
      const content = { texts: [text], markup: index ? undefined : MESSAGE_MARKUP };
      if (message.role === 'assistant') return { category: 'replies', label: toLabel(text, 80) || 'Reply', ...content };
      if (kind === 'model.base_instructions')
        return { id: 'system', category: 'systemPrompt', label: 'System prompt', ...content };
      const opening = text.slice(0, 100).trimStart();
      const [family = '', , category, label = ''] =
        (kind !== 'user.text' &&
          INJECTED.find(([own, pattern]) => `${kind}.`.startsWith(`${own}.`) || pattern?.test(opening))) ||
        [];
      if (category) return { category, label, ...content, ...ties(family, text) };
      if (message.role !== 'user' || /^<\/?image[ >]/.test(opening))
        return { category: 'reminders', label: toLabel(opening, 60), ...content };
      // The desktop app and the editors put what they attach before what was typed.
      return {
        category: 'prompts',
        label: toLabel(text.split(/^## My request for Codex:/m).at(-1) ?? '', 240),
        ...content,
        opensTurn: true,
      };
    });
}
