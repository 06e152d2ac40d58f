import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeScratch, scratchFolder } from './scratch.ts';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_270_104), numRuns: Number(process.env.RUNS ?? 60) });

// No test may come near the agent files of whoever runs it.
process.env.HOME = scratchFolder();
process.env.USERPROFILE = process.env.HOME;
process.env.TZ = 'UTC';
for (const name of Object.keys(process.env))
  if (/^(CLAUDE_CONFIG_DIR|CODEX_HOME|GEMINI_CLI_HOME|COPILOT_|OPENCODE_|PI_|XDG_|APPDATA)/.test(name))
    delete process.env[name];

afterAll(removeScratch);
