import { acrossAccounts } from './accounts.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { geminiCli } from './gemini-cli/index.ts';
import type { Harness } from './harness.ts';

export const HARNESSES: readonly Harness[] = [claudeCode, codex, geminiCli].map(acrossAccounts);
