import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Filler } from '../../src/demo/filler.ts';
import { DEMO_FOLDER } from '../../src/demo/recorder.ts';
import { demoBursts } from '../../src/demo/story.ts';
import { projectKey } from '../../src/harnesses/claude-code/paths.ts';
import { ClaudeLog } from '../../test/support/claude-log.ts';
import { CodexLog } from '../../test/support/codex-log.ts';
import { plant } from '../../test/support/scratch.ts';

const HOUR_MS = 3_600_000;
const STORY_MS = 4 * HOUR_MS;
const bursts = demoBursts(Date.now() - STORY_MS);

/** The demo's story, with the second copy of each tool result that real transcripts carry, and their order of keys. */
const story = bursts
  .flatMap((burst) => burst.records)
  .filter((record) => !record.isSidechain)
  .map((record) => {
    const { parentUuid, type, message, attachment, uuid, timestamp, cwd, version, sessionId, ...rest } = record;
    const opening = type === 'user' ? { type, message } : { message, attachment, type };
    const toolUseResult = type === 'user' && Array.isArray(message.content) ? message : undefined;
    const row = {
      parentUuid,
      isSidechain: false,
      ...opening,
      uuid,
      timestamp,
      toolUseResult,
      ...rest,
      userType: 'external',
      cwd,
      sessionId,
      version,
    };
    return `${JSON.stringify(uuid ? row : record)}\n`;
  })
  .join('');

/** Writes a session of about that many megabytes: the story over and over, under fresh ids. */
export function writeSession(home: string, project: string, id: string, megabytes: number, hoursAgo = 0): string {
  const cwd = join(home, project);
  const path = join(home, '.claude/projects', projectKey(cwd), `${id}.jsonl`);
  for (const folder of [cwd, dirname(path)]) mkdirSync(folder, { recursive: true });
  writeFileSync(path, '');
  for (let part = 0; part < Math.max(1, Math.round((megabytes * 1e6) / story.length)); part++) {
    const boundary = { type: 'system', subtype: 'compact_boundary', uuid: `${id}-${part}`, parentUuid: null };
    const copy = story
      .replace('"parentUuid":null', part ? `"parentUuid":"${boundary.uuid}"` : '$&')
      .replace(/"(demo-|msg_demo_|toolu_)/g, `$&${id}-${part}-`)
      .replaceAll('"sessionId":"demo"', `"sessionId":"${id}"`)
      .replaceAll(DEMO_FOLDER, cwd)
      .replace(/(?<="timestamp":")[^"]+/g, (time) => new Date(Date.parse(time) - hoursAgo * HOUR_MS).toISOString());
    appendFileSync(path, (part ? `${JSON.stringify(boundary)}\n` : '') + copy);
  }
  const end = new Date((bursts.at(-1)?.time ?? 0) - hoursAgo * HOUR_MS);
  utimesSync(path, end, end);
  return path;
}

/** A Codex rollout of about that many megabytes: turns of commands, compacted when the window is full. */
export function writeRollout(home: string, id: string, megabytes: number): string {
  const filler = new Filler();
  const log = new CodexLog({ id, cwd: join(home, id), time: Date.now() - STORY_MS });
  const path = log.saveIn(home);
  mkdirSync(log.cwd, { recursive: true });
  for (let bytes = 0; bytes < megabytes * 1e6; ) {
    log.records.length = 0;
    if (log.size > 230_000) log.compact();
    log.say(filler.prose(30));
    for (let step = 0; step < 8; step++) {
      const tokens = filler.between(100, 3000);
      log.run(`cat src/${filler.word()}.ts`, tokens, { reasoning: 600 });
      log.add('event_msg', { type: 'item_completed', item: { aggregated_output: filler.code(tokens) } });
    }
    const text = String(log.answer());
    appendFileSync(path, text);
    bytes += text.length;
  }
  return path;
}

/** 400 files of config: skills with a file beside each, rules, agents and a CLAUDE.md with imports. */
export function writeConfig(folder: string): string {
  const filler = new Filler();
  const files = {
    '.git/HEAD': '',
    'CLAUDE.md': `${filler.prose(1500)}\n\n@docs/style.md\n`,
    'docs/style.md': filler.prose(800),
    'AGENTS.md': filler.prose(1500),
  };
  const described = (name: string) =>
    `---\nname: ${name}\ndescription: ${filler.prose(60)}\n---\n${filler.prose(1500)}`;
  for (let index = 0; index < 300; index++)
    for (const client of ['.claude', '.agents']) files[`${client}/skills/s${index}/SKILL.md`] = described(`s${index}`);
  for (let index = 0; index < 49; index++) {
    files[`.claude/agents/a${index}.md`] = described(`a${index}`);
    files[`.claude/rules/r${index}.md`] = `---\npaths: src/${index}/**\n---\n${filler.prose(300)}`;
  }
  return plant(folder, files);
}

let appended = 0;

/** Appends one answered request whose prompt has this size. */
export function appendRequest(path: string, tokens: number): void {
  const id = `bench-${process.pid}-${++appended}`;
  const usage = {
    input_tokens: 0,
    cache_read_input_tokens: tokens - 100,
    cache_creation_input_tokens: 100,
    cache_creation: { ephemeral_1h_input_tokens: 100 },
    output_tokens: 5,
  };
  const row = { timestamp: new Date().toISOString() };
  const prompt = { ...row, type: 'user', uuid: `${id}-prompt`, message: { content: 'Go on.' } };
  const reply = {
    ...row,
    type: 'assistant',
    uuid: id,
    message: {
      id,
      model: 'claude-opus-5-6',
      content: [{ type: 'text', text: 'Done.' }],
      stop_reason: 'end_turn',
      usage,
    },
  };
  appendFileSync(path, `${JSON.stringify(prompt)}\n${JSON.stringify(reply)}\n`);
}

/** A project with this many old sessions and one that is under way, and the means to add to that one. */
export function writeOldSessions(home: string, harness: string, count: number) {
  const cwd = join(home, 'shop');
  mkdirSync(join(cwd, '.git'), { recursive: true });
  const Log = harness === 'Codex' ? CodexLog : ClaudeLog;
  for (let index = 0; index < count; index++) {
    const time = Date.now() - (index + 2) * HOUR_MS;
    const folder = `.codex/sessions/${new Date(time).toISOString().slice(0, 10).replaceAll('-', '/')}`;
    const log = new Log({ id: `old${index}`, cwd, time }).turn();
    utimesSync(log instanceof CodexLog ? log.saveIn(home, { folder }) : log.saveIn(home), time / 1000, time / 1000);
  }
  const log = new Log({ id: 'present', cwd, time: Date.now() }).turn();
  const path = log.saveIn(home);
  const append = () => {
    const written = log.records.length;
    const added = log.turn().records.slice(written);
    appendFileSync(path, added.map((record) => `${JSON.stringify(record)}\n`).join(''));
  };
  return { home, cwd, append };
}
