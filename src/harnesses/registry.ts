import { acrossAccounts } from './accounts.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { geminiCli } from './gemini-cli/index.ts';
import type { Harness } from './harness.ts';
import { opencode } from './opencode/index.ts';
import { pi } from './pi/index.ts';

export const HARNESSES: readonly Harness[] = [claudeCode, codex, geminiCli, opencode, copilot, pi].map(acrossAccounts);
