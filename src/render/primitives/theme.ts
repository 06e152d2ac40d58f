import type { Environment } from '../../platform/environment.ts';
import type { Category } from '../../session/categories.ts';

/** How output is drawn: decided once, from the terminal, the environment and the flags. */
export interface Look {
  hasColor: boolean;
  isAscii: boolean;
}

export function wantsColor({ NO_COLOR, FORCE_COLOR, TERM }: Environment['variables'], isTerminal: boolean): boolean {
  if (FORCE_COLOR !== undefined) return FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
  return isTerminal && !NO_COLOR && TERM !== 'dumb';
}

// Mid-tones of the 256-colour palette, which read on dark and light backgrounds alike.
const color = (index: number) => `38;5;${index}`;
const badge = (index: number) => `1;38;5;16;48;5;${index}`;

const CATEGORY_COLORS: Record<Category, string> = {
  systemTools: color(103),
  systemPrompt: color(246),
  startup: color(103),
  mcp: color(98),
  memory: color(166),
  agents: color(168),
  skills: color(178),
  hooks: color(131),
  reminders: color(66),
  summary: color(143),
  prompts: color(71),
  thinking: color(176),
  replies: color(173),
  toolCalls: color(38),
  toolResults: color(33),
  unattributed: color(241),
};

export const STYLES = {
  ...CATEGORY_COLORS,
  strong: '1',
  heading: '1',
  muted: color(244),
  faint: color(240),
  accent: `1;${color(33)}`,
  selected: '7',
  tab: '1;38;5;231;48;5;240',
  good: color(36),
  warning: color(172),
  danger: color(161),
  brand: badge(39),
  goodBadge: badge(42),
  warningBadge: badge(214),
  dangerBadge: badge(204),
} as const;

export type Role = keyof typeof STYLES;

export const ZONE_ROLES = { smart: 'good', fading: 'warning', dumb: 'danger' } as const;

/** The letter stands in a grid cell where there is no colour. */
export const CATEGORY_NAMES: Record<Category, { name: string; short: string; letter: string }> = {
  systemTools: { name: 'System tools', short: 'Tools', letter: 'T' },
  systemPrompt: { name: 'System prompt', short: 'System', letter: 'S' },
  startup: { name: 'Start-up', short: 'Start-up', letter: 'U' },
  mcp: { name: 'MCP servers', short: 'MCP', letter: 'X' },
  memory: { name: 'Memory files', short: 'Memory', letter: 'M' },
  agents: { name: 'Agents', short: 'Agents', letter: 'A' },
  skills: { name: 'Skills', short: 'Skills', letter: 'K' },
  hooks: { name: 'Hooks', short: 'Hooks', letter: 'H' },
  reminders: { name: 'Reminders', short: 'Reminders', letter: 'n' },
  summary: { name: 'Summary', short: 'Summary', letter: 'z' },
  prompts: { name: 'Prompts', short: 'Prompts', letter: 'p' },
  thinking: { name: 'Thinking', short: 'Thinking', letter: 't' },
  replies: { name: 'Replies', short: 'Replies', letter: 'a' },
  toolCalls: { name: 'Tool calls', short: 'Calls', letter: 'c' },
  toolResults: { name: 'Tool results', short: 'Results', letter: 'r' },
  unattributed: { name: 'Unattributed', short: 'Unattrib.', letter: '?' },
};
