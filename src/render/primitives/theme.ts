import type { Category } from '../../session/categories.ts';

/** In bits, as Node gives it: none, 16 colours, 256, or any. */
export type ColorDepth = 1 | 4 | 8 | 24;

/** How output is drawn: decided once, from the terminal, the environment and the flags. */
export interface Look {
  colorDepth: ColorDepth;
  isAscii: boolean;
}

/** For a terminal with any colour, with 256, and with 16. For the last it is the code that sets the text's colour. */
export type Color = readonly [hex: string, index: number, code: number];

export interface Style {
  text?: Color;
  background?: Color;
  isBold?: boolean;
  isDim?: boolean;
  isInverse?: boolean;
}

// Mid-tones, with a contrast of at least 3:1 on white and on black, so that the background need not be known.
// The categories that are usually largest have the hues that lie farthest apart.
const BLUE: Color = ['#2f8fff', 33, 94];
const DIM = 2;
const GREY: Color = ['#868c98', 244, DIM];
const BLACK: Color = ['#000000', 16, 30];

const CATEGORY_COLORS: Record<Category, Color> = {
  systemTools: ['#8187c4', 103, 34],
  systemPrompt: ['#94886a', 101, 90],
  startup: ['#8a8f9c', 245, 39],
  mcp: ['#8a6ff0', 99, 34],
  memory: ['#e8566c', 167, 91],
  agents: ['#b06a8a', 132, 95],
  skills: ['#b08c00', 136, 93],
  hooks: ['#b5724a', 131, 31],
  reminders: ['#109ca6', 30, 36],
  summary: ['#7f9626', 64, 92],
  prompts: ['#e0409a', 162, 96],
  thinking: ['#c45fe0', 135, 35],
  replies: ['#1fa357', 28, 32],
  toolCalls: ['#e36d0a', 166, 33],
  toolResults: BLUE,
  unattributed: ['#74777f', 243, DIM],
};

const categoryStyles = Object.entries(CATEGORY_COLORS).map(([category, text]) => [category, { text }]);
const badge = (background: Color): Style => ({ isBold: true, text: BLACK, background });

export const STYLES = {
  ...(Object.fromEntries(categoryStyles) as Record<Category, Style>),
  strong: { isBold: true },
  heading: { isBold: true },
  muted: { text: GREY },
  /** For rules and free space, never for words. */
  faint: { text: GREY, isDim: true },
  accent: { text: BLUE, isBold: true },
  selected: { isInverse: true },
  tab: { isBold: true, text: ['#ffffff', 231, 97], background: ['#4b5260', 240, 34] },
  good: { text: ['#14a36b', 29, 32] },
  warning: { text: ['#c78200', 136, 33] },
  danger: { text: ['#ec4468', 197, 31] },
  brand: badge(['#3fb0ff', 39, 36]),
  goodBadge: badge(['#2fd38c', 42, 32]),
  warningBadge: badge(['#ffb224', 214, 33]),
  dangerBadge: { isBold: true, text: ['#ffffff', 231, 97], background: ['#d0234d', 161, 31] },
} as const satisfies Record<string, Style>;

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
