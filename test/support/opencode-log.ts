import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { prose } from './claude-log.ts';
import { put } from './scratch.ts';
import { ThreadLog } from './thread-log.ts';

const { DatabaseSync } =
  process.getBuiltinModule('node:sqlite') ?? createRequire(import.meta.url)('@photostructure/sqlite');

const SESSION_COLUMNS = 'id primary key, parent_id, directory, title, version, revert, time_created, time_updated';
const SCHEMA = `pragma journal_mode = wal; pragma synchronous = off;
  create table if not exists session (${SESSION_COLUMNS});
  create table if not exists message (id primary key, session_id, time_created, time_updated, data);
  create index if not exists message_order on message (session_id, time_created, id);
  create table if not exists part (id primary key, message_id, session_id, time_created, time_updated, data);
  create index if not exists part_message on part (message_id, id);
  create table if not exists event_sequence (aggregate_id primary key, seq);
  create table if not exists credential (value);`;
const SCHEMA_2 = `create table if not exists session_v2 (${SESSION_COLUMNS}, fork_session_id,
    tokens_input, tokens_output, tokens_reasoning, tokens_cache_read, tokens_cache_write);
  create table if not exists session_message (id primary key, session_id, type, seq, time_updated, data);
  create table if not exists instruction_state (session_id primary key, initial_values);
  create table if not exists instruction_blob (hash primary key, value);`;

export const databaseIn = (home) => join(home, '.local/share/opencode/opencode.db');

/** As a client has it while it runs. */
export function openDatabase(home) {
  mkdirSync(dirname(databaseIn(home)), { recursive: true });
  const database = new DatabaseSync(databaseIn(home));
  database.exec(SCHEMA);
  return database;
}

let clock = 0;

/** A row's time changes only when the row does. */
function write(database, table, row) {
  const [names, values] = [Object.keys(row), Object.values(row).map((value) => value ?? null)];
  const isSame = database.prepare(`select 1 from ${table} where ${names.map((name) => `${name} is ?`).join(' and ')}`);
  const sql = `replace into ${table} (${names}, time_updated) values (${names.map(() => '?')}, ?)`;
  if (!isSame.get(...values)) database.prepare(sql).run(...values, (row.time_created ?? 0) + ++clock);
}

function asVersion2({ info, parts }) {
  const { role, providerID, modelID, summary, keepID, ...data } = info;
  const model = { providerID, id: modelID };
  if (role === 'user') return parts[0]?.text ? ['user', { ...data, text: parts[0].text }] : ['idle', data];
  if (summary)
    return [
      'compaction',
      { ...data, model, status: 'completed', reason: 'auto', summary: parts[0].text, metadata: { keepID } },
    ];
  const content = parts.map(({ tool, callID, state, ...part }) =>
    tool
      ? {
          ...part,
          name: tool,
          id: callID,
          state: { ...state, output: undefined, content: [{ type: 'text', text: state.output }] },
        }
      : part,
  );
  return ['assistant', { ...data, model, content }];
}

/** A made-up OpenCode session. As text it is an export; it can also be written to each of the client's stores. */
export class OpenCodeLog extends ThreadLog {
  constructor(options = {}) {
    super({ id: 'ses_aaaa', title: 'New session - 2027-01-04', version: '1.19.5', serial: 0, ...options });
    this.createdAt ??= this.time;
  }

  get info() {
    const { id, parentID, cwd: directory, title, version, revert } = this;
    return { id, parentID, directory, title, version, revert, time: { created: this.createdAt } };
  }

  add(info, parts) {
    const time = { created: this.wait(1).time, ...info.time };
    // Ids fall, as they did when they wrapped around.
    this.records.push({ info: { id: `msg_${this.id}_${99_999 - this.serial++}`, ...info, time }, parts });
    return this;
  }

  /** A prompt deletes what was undone. */
  say(text = 'Go on.') {
    if (this.revert) this.records.splice(this.records.findIndex(({ info }) => info.id === this.revert.messageID));
    return this.with({ size: this.size + 3, revert: undefined }).add({ role: 'user' }, [{ type: 'text', text }]);
  }

  answer({ parts = [{ type: 'text', text: 'All set.' }], usd = 0, info = {}, ...figures } = {}) {
    const { size, input, read, write, output } = this.measure(figures);
    const tokens = { total: size + output, input, output, reasoning: 0, cache: { read, write } };
    const [providerID, modelID, time] = [this.provider, this.model, { completed: this.time + 1500 }];
    return this.add({ role: 'assistant', providerID, modelID, tokens, cost: usd, time, ...info }, parts);
  }

  tool(tool, input, tokens, metadata = {}) {
    const state = { status: 'completed', input, output: prose(tokens), metadata, time: {} };
    this.answer({ parts: [{ type: 'tool', tool, callID: `call${this.count}`, state }] });
    return this.with({ size: this.size + tokens });
  }

  read(filePath, tokens) {
    return this.tool('read', { filePath }, tokens);
  }

  /** The last reply as the client has it while its tool runs. Returns the way to finish it. */
  unfinish() {
    const reply = this.records.pop();
    const parts = reply.parts.map((part) => ({ ...part, state: { status: 'running', input: part.state?.input } }));
    this.records.push({
      info: { ...reply.info, tokens: undefined, time: { created: reply.info.time.created } },
      parts,
    });
    return () => this.records.splice(-1, 1, reply);
  }

  undo(prompts = 1) {
    const target = this.records.filter(({ info, parts }) => info.role === 'user' && parts[0].text).at(-prompts);
    return this.with({ revert: target && { messageID: target.info.id } });
  }

  prune() {
    const result = this.records.flatMap(({ parts }) => parts).find(({ state }) => state?.time && !state.time.compacted);
    if (result) result.state.time.compacted = this.wait(1).time;
    return this;
  }

  compact(keepID = undefined) {
    this.add({ role: 'user' }, [{ type: 'compaction', auto: true, tail_start_id: keepID }]);
    const summary = { parts: [{ type: 'text', text: prose(300) }], info: { summary: true, keepID } };
    this.answer({ ...summary, size: 3000, read: 0, write: 0, output: 300 });
    return this.with({ size: 9500, last: 0, count: this.count - 1 });
  }

  toString() {
    return JSON.stringify({ info: this.info, messages: this.records }, null, 2);
  }

  /** Brings the rows up to date, as the client would. */
  writeTo(database) {
    const { id: session_id, parentID, directory, title, version, revert, time } = this.info;
    const isSecond = version.startsWith('2');
    const table = isSecond ? 'session_message' : 'message';
    if (isSecond) database.exec(SCHEMA_2);
    database.exec('begin');
    const own = { id: session_id, parent_id: parentID, directory, title, version, revert: JSON.stringify(revert) };
    write(database, isSecond ? 'session_v2' : 'session', { ...own, ...this.totals, time_created: time.created });
    const ids = JSON.stringify(this.records.map(({ info }) => info.id));
    database
      .prepare(`delete from ${table} where session_id = ? and id not in (select value from json_each(?))`)
      .run(session_id, ids);
    for (const [seq, message] of this.records.entries()) {
      const { id, ...info } = message.info;
      const [type, data] = isSecond ? asVersion2({ ...message, info }) : [];
      const row = { session_id, time_created: info.time.created };
      write(
        database,
        table,
        isSecond
          ? { id, session_id, type, seq, data: JSON.stringify(data) }
          : { ...row, id, data: JSON.stringify(info) },
      );
      for (const [index, part] of isSecond ? [] : message.parts.entries())
        write(database, 'part', { ...row, id: `${id}_${index}`, message_id: id, data: JSON.stringify(part) });
    }
    database.prepare('replace into event_sequence values (?, ?)').run(session_id, ++clock);
    database.exec('commit');
  }

  /** In a database that is then closed. Returns its key. */
  saveIn(home) {
    const database = openDatabase(home);
    this.writeTo(database);
    database.close();
    return `${databaseIn(home)}#${this.id}`;
  }

  /** As before there was a database. */
  saveAsFiles(home) {
    const storage = join(home, '.local/share/opencode/storage');
    for (const { info, parts } of this.records) {
      put(join(storage, 'message', this.id, `${info.id}.json`), info);
      for (const [index, part] of parts.entries()) put(join(storage, 'part', info.id, `prt_${index}.json`), part);
    }
    return put(join(storage, 'session/project', `${this.id}.json`), this.info);
  }
}
