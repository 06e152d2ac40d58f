import { join } from 'node:path';
import type { Project } from './project.ts';

export const SYNCED_SKILL_PREFIX = 'anthropic-skills:';

const SWITCHES = { skills: 'syncClaudeAiSkills', plugins: 'syncClaudeAiPlugins' };
/** With one of these, the client does not use the claude.ai account. */
const OTHER_SIGN_INS = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_VERTEX',
];

/** Where the client keeps what it has downloaded from claude.ai. Of several accounts, the one synced last is taken. */
export function syncedFolders({ files, settings, userFolder }: Project, kind: keyof typeof SWITCHES): string[] {
  const usesOtherSignIn = OTHER_SIGN_INS.some((name) => !['', '0', 'false'].includes(settings.variable(name)));
  if (settings.get(SWITCHES[kind]) === false || usesOtherSignIn) return [];
  const syncedAt = (folder: string) => (files.stat(join(folder, 'manifest.json')) ?? files.stat(folder))?.mtimeMs ?? 0;
  const accounts = files.list(join(userFolder, kind, 'synced')).flatMap(({ path, isFolder }) => (isFolder ? path : []));
  return accounts.sort((a, b) => syncedAt(b) - syncedAt(a)).slice(0, 1);
}
