import { demoBursts } from '../../src/demo/story.ts';
import { ClaudeLog, prose, T0 } from './claude-log.ts';
import { CodexLog } from './codex-log.ts';
import { CopilotLog } from './copilot-log.ts';
import { GeminiLog, toolResponse } from './gemini-log.ts';
import { OpenCodeLog } from './opencode-log.ts';
import { PiLog } from './pi-log.ts';

/** The demo's story, up to the request at which it is in the dumb zone. */
export function demoLog(requests = 41) {
  const log = new ClaudeLog();
  const answered = new Set();
  for (const { time, records } of demoBursts(T0)) {
    if (answered.size >= requests) break;
    log.with({ time }).records.push(...records);
    for (const { type, isSidechain, message } of records)
      if (type === 'assistant' && !isSidechain) answered.add(message.id);
  }
  return log;
}

function claudeTour() {
  const log = new ClaudeLog()
    .attach({ type: 'instructions', files: [{ path: '/srv/shop/CLAUDE.md', content: prose(400) }] })
    .attach({ type: 'skill_listing', isInitial: true, content: '- deploy: Ships it.\n- lint' })
    .say('Find out why the totals are wrong.')
    .read('a.ts', 3000)
    .tool('Bash', { command: 'npm test' }, 800, { fails: true })
    .answer({
      content: [
        { type: 'thinking', thinking: '', signature: 's'.repeat(2000) },
        { type: 'text', text: 'Found it.' },
      ],
      output: 600,
    });
  const fork = log.mark();
  log.say('Try one way.').read('b.ts', 2000).answer();
  log.with(fork).say('No, the other way.');
  const retry = log.mark();
  log.read('c.ts', 1000).answer().with(retry).answer();
  log.note({ type: 'ai-title', aiTitle: 'Fix the totals' });
  log.wait(7200).turn('Back again.', { read: 0 });
  log.add({ type: 'system', subtype: 'microcompact_boundary', microcompactMetadata: { compactedToolIds: ['call-1'] } });
  log.turn('And now?', { size: log.size - 3000, read: 15_000 });
  log.say().answer({ size: log.size + 9000 });
  log.command('model', 'Set model to Sonnet 5').with({ model: 'claude-sonnet-5', cached: 0 }).turn('Go on.');
  return log
    .compact({ preservedMessages: { uuids: [log.parent] } })
    .turn('After.')
    .say()
    .read('d.ts', 500);
}

const codexTour = () =>
  new CodexLog()
    .inject('developer', `<skills_instructions>\n- deploy: Ships it. (file: deploy/SKILL.md)`)
    .inject('user', `# AGENTS.md instructions\n${prose(300)}`)
    .say('Find out why the totals are wrong.')
    .run('cat a.ts', 3000, { reasoning: 400 })
    .run('npm test', 800, { status: 'Process exited with code 1' })
    .answer()
    .turn('Try one way.')
    .add('event_msg', { type: 'thread_rolled_back', num_turns: 1 })
    .wait(3600)
    .turn('No, the other way.', { read: 0 })
    .compact()
    .turn('After.')
    .say()
    .run('cat d.ts', 500);

function geminiTour() {
  const log = new GeminiLog().say('Find out why the totals are wrong.').read('a.ts', 3000, 'one');
  const result = log.records.at(-1).id;
  log.answer().say('Try one way.', 'undo').answer().add({ $rewindTo: 'undo' }).say('No, the other way.').answer();
  log.add({ $patch: { id: result, content: [toolResponse('one', 'Masked.')] } });
  log.say().answer({ size: log.size - 2900 });
  log
    .say(`<state_snapshot>${prose(500)}</state_snapshot>`)
    .say('After.')
    .answer({ size: 12_000 });
  return log.say().read('d.ts', 500);
}

function opencodeTour() {
  const log = new OpenCodeLog().say('Find out why the totals are wrong.').read('/srv/shop/a.ts', 3000);
  log.tool('bash', { command: 'npm test' }, 800, { exit: 1 }).tool('tides_table', {}, 50).answer().prune();
  log.turn('And now?', { size: log.size - 3000, read: 9000 }).say('Keep this.');
  const kept = log.records.at(-1).info.id;
  log.read('b.ts', 1000).answer().compact(kept).turn('After.', { size: 10_500 });
  return log.say('Try one way.').read('d.ts', 500).answer().undo();
}

function copilotTour() {
  const log = new CopilotLog().say('Find out why the totals are wrong.').system().read('a.ts', 3000);
  log.call('bash', { command: 'npm test' }).result(800, { shellExecution: { exitCode: 1 } });
  log
    .call('skill', { skill: 'deploy' })
    .result(10)
    .add('skill.invoked', { name: 'deploy', content: prose(200) });
  log
    .answer({ size: log.size + 200 })
    .add('session.resume')
    .say('Back again.')
    .system('Use spaces.')
    .answer({ read: 6000 });
  return log
    .compact(() => log.say('Meanwhile.').read('b.ts', 500))
    .answer()
    .say()
    .read('d.ts', 500);
}

function piTour() {
  const rules = `<project_instructions path="/srv/shop/AGENTS.md">${prose(300)}</project_instructions>`;
  const log = new PiLog({ size: 3000 }).system({ rules: prose(2300), project_context: rules }, [
    { name: 'read', description: prose(300) },
    { name: 'mcp__tides__table', description: prose(50) },
  ]);
  log.say('Find out why the totals are wrong.').read('a.ts', 3000);
  log.tool('bash', { command: 'npm test' }, 800, { isError: true, ending: 'Command exited with code 1' }).answer();
  const { parent, size } = log;
  log.say('Try one way.').read('b.ts', 2000).answer();
  log
    .with({ parent, size: size + 100 })
    .add('branch_summary', { summary: prose(100) })
    .turn('No, the other way.');
  log
    .system({ rules: prose(2310) })
    .turn('After a reload.', { read: 0 })
    .say('Keep this.');
  const kept = log.parent;
  return log.answer().compact(kept).turn('After.', { size: 3400 }).say().read('d.ts', 500);
}

/** For each harness, one session with everything that its reader knows of. */
export const TOURS = {
  'claude-code': claudeTour,
  codex: codexTour,
  'gemini-cli': geminiTour,
  opencode: opencodeTour,
  copilot: copilotTour,
  pi: piTour,
};
