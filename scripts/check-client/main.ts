// Shows with a real Claude Code that what `ctxtop setup` installs works. Run it on each new client.
//   CLAUDE_BIN=path/to/claude npm run check-client -- LAUNCHER [PATTERN]
// docs/setup.md says what LAUNCHER must do.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ALWAYS_KEPT } from '../../src/analysis/advice/compact-command.ts';
import { removeScratch } from '../../test/support/scratch.ts';
import { Rig, submit } from './rig.ts';

const [launcher, only = ''] = process.argv.slice(2);
if (!launcher || !process.env.CLAUDE_BIN) {
  console.error('usage: CLAUDE_BIN=path/to/claude npm run check-client -- LAUNCHER [PATTERN]');
  process.exit(2);
}
process.on('exit', removeScratch);

const QUESTION = 'Send it?';
const TYPED = 'A typed prompt';

function coldSession(rig: Rig, prompt = 'Hello'): void {
  rig.ctxtop('setup', '--yes');
  rig.pad(250_000);
  rig.begin(prompt);
  rig.age();
}

/** Types a prompt into a cold session, and picks the choice with this number. */
function choosing(choice: number, check: (rig: Rig, terminal: Parameters<typeof submit>[0]) => Promise<void>) {
  return async (rig: Rig) => {
    coldSession(rig);
    await rig.resume(async (terminal) => {
      await submit(terminal, TYPED);
      await terminal.shows(QUESTION);
      assert.equal(rig.requests.length, 0);
      await sleep(500);
      terminal.type(String(choice));
      await check(rig, terminal);
    });
  };
}

const CHECKS: Record<string, (rig: Rig) => void | Promise<void>> = {
  'guard: send': choosing(1, async (rig, terminal) => {
    await rig.sends(TYPED);
    assert.equal(rig.requests.length, 1);
    await terminal.shows('is in the dumb zone');
  }),
  'guard: compact, then send': choosing(2, async (rig) => {
    await rig.sends(TYPED);
    const [summary, prompt] = rig.requests.map(({ messages }) => JSON.stringify(messages));
    assert.equal(summary.split(ALWAYS_KEPT).length, 2);
    assert(!summary.includes(TYPED) && prompt.includes(TYPED));
  }),
  'guard: cancel keeps the text, and Enter sends it': choosing(3, async (rig, terminal) => {
    await terminal.shows('not sent');
    await sleep(1000);
    assert.equal(rig.requests.length, 0);
    terminal.type('\r');
    await rig.sends(TYPED);
  }),
  'a scheduled prompt passes': async (rig) => {
    coldSession(rig, '#do:cron');
    await rig.resume(async (terminal) => {
      await rig.sends('"text":"A scheduled prompt', 100);
      assert(!terminal.text.includes(QUESTION));
    });
  },
  '-p passes'(rig) {
    coldSession(rig);
    rig.goOn(TYPED);
    assert(rig.hasSent(TYPED));
  },
  'the first request is unchanged'(rig) {
    const first = () => {
      rig.print('Hello');
      const [{ tools, system, messages }] = rig.requests;
      return JSON.stringify([tools, system, messages]).replace(/[\da-f]{8}-[\da-f-]{27}|cch=\w+/g, '');
    };
    const before = first();
    rig.ctxtop('setup', '--yes');
    assert.equal(first(), before);
  },
  'it compacts by itself near 200k, with our instructions': async (rig) => {
    rig.ctxtop('setup', 'plugin', 'auto-compact', '--yes');
    rig.begin('Hello');
    await rig.resume(async (terminal) => {
      let turns = 0;
      const turn = async (padding: number) => {
        rig.pad(padding);
        await submit(terminal, `Turn ${++turns}.`);
        await rig.sends(`Turn ${turns}.`);
        await sleep(1500);
      };
      await turn(0);
      const { tokens } = JSON.parse(rig.ctxtop('report', rig.sessionId, '--json')).context;
      for (const size of [195_000, 203_000]) {
        await turn(size - tokens);
        await turn(0);
        assert.equal(rig.hasSent(ALWAYS_KEPT), size > 200_000, `after ${size} tokens`);
      }
    });
  },
  'with ctxtop deleted a prompt goes through, and nothing is added': async (rig) => {
    coldSession(rig);
    rmSync(rig.copy, { recursive: true });
    await rig.resume(async (terminal) => {
      await submit(terminal, TYPED);
      await rig.sends(TYPED);
      await sleep(1500);
      await submit(terminal, 'Another');
      await rig.sends('Another');
      assert(
        !rig.requests.some(({ messages }) =>
          /ctxtop|Cannot find module/.test(
            JSON.stringify(messages)
              .replaceAll(rig.folder, '')
              .replace(/ctxtop-test/g, ''),
          ),
        ),
      );
    });
  },
  'undo is clean'(rig) {
    const settings = () => readFileSync(join(rig.home, '.claude/settings.json'), 'utf8');
    const before = settings();
    rig.ctxtop('setup', 'statusline', 'plugin', 'auto-compact', '--yes');
    rig.begin('Hello');
    rig.ctxtop('setup', '--undo', '--yes');
    assert.deepEqual([settings(), existsSync(join(rig.home, '.claude/skills/ctxtop'))], [before, false]);
  },
};

for (const [name, check] of Object.entries(CHECKS).filter(([own]) => new RegExp(only).test(own))) {
  try {
    await check(new Rig(resolve(launcher)));
    console.log(`ok      ${name}`);
  } catch (error) {
    console.log(`FAILED  ${name}: ${String(error).slice(0, 600)}`);
    process.exitCode = 1;
  }
}
