import type { ConfigEntry, ResolvedConfig } from '../config/config.ts';
import { FIXES } from '../harnesses/claude-code/config/fixes.ts';
import { DEMO_FOLDER } from './recorder.ts';

export const MEMORY_SIZES = { 'CLAUDE.md': 3100, 'docs/conventions.md': 1700, '.claude/rules/testing.md': 1150 };
export const AGENT_NAMES = ['code-reviewer', 'migration-planner', 'test-writer'];

const TOPICS = 'api auth billing cache deploy docs email i18n logging payments search'.split(' ');
const TASKS = 'audit debug design migrate review test'.split(' ');
const DESCRIBED = 48;

export const SKILLS = TASKS.flatMap((task) => TOPICS.map((topic) => `${topic}-${task}`)).map((name, index) => ({
  name,
  isBare: index >= DESCRIBED,
  tokens: 90 + ((index * 37) % 110),
}));

function entry(kind: ConfigEntry['kind'], name: string, file: string, rest: Partial<ConfigEntry>): ConfigEntry {
  const path = `${DEMO_FOLDER}/${file}`;
  return {
    kind,
    name,
    path,
    key: kind === 'memory' ? path : name,
    scope: 'project',
    loading: 'always',
    tokens: null,
    onDemandTokens: null,
    digest: 0,
    ...rest,
  };
}

/** The made-up config behind the demo's session. */
export function demoConfig(): ResolvedConfig {
  const skills = SKILLS.map(({ name, isBare, tokens }, index) =>
    entry('skill', name, `.claude/skills/${name}/SKILL.md`, {
      tokens: isBare ? 6 : tokens,
      onDemandTokens: 600 + ((index * 977) % 4600),
      bundledTokens: index % 4 ? 0 : 2000 + index * 310,
      listing: isBare ? 'name-only' : 'described',
    }),
  );
  const memory = Object.entries(MEMORY_SIZES).map(([name, tokens]) =>
    entry('memory', name, name, { tokens, lines: Math.round(tokens / 11), depth: Number(name.startsWith('docs')) }),
  );
  const rule = memory.at(-1) as ConfigEntry;
  return {
    harness: 'claude-code',
    model: 'claude-opus-5-6',
    modelSource: 'as given',
    modelWindow: 1_000_000,
    entries: [
      ...memory,
      entry('memory', '.claude/rules/sql.md', '.claude/rules/sql.md', {
        loading: 'on-demand',
        tokens: 0,
        onDemandTokens: 840,
        note: 'when db/** is read',
      }),
      ...skills,
      ...AGENT_NAMES.map((name, index) =>
        entry('agent', name, `.claude/agents/${name}.md`, { tokens: 430, onDemandTokens: 900 + index * 350 }),
      ),
      ...['orders', 'tracker'].map((name) =>
        entry('mcp', name, '.mcp.json', { loading: 'on-demand', note: 'schemas deferred' }),
      ),
    ],
    flaws: [
      ...skills
        .slice(DESCRIBED)
        .map(({ name, path }) => ({ id: 'skill-listing-overflow', path, subject: name, tokens: 140 }) as const),
      {
        id: 'rule-uses-globs',
        path: rule.path,
        subject: rule.name,
        detail: 'it says "globs"',
        tokens: rule.tokens ?? 0,
      },
    ],
    fixes: FIXES,
    budgets: [{ name: 'Skill listing', unit: 'characters', limit: 30_000, wanted: 38_700 }],
    switches: [],
    sources: [],
    effectOf: () => ({ now: 'nothing' }),
  };
}
