import { FileError } from '../../../platform/failure.ts';
import type { Stamp } from '../../../sources/source.ts';
import { databaseToken, query } from '../../../sources/sqlite.ts';
import { countOf, epochOf, type Fields, parseFields, textOf } from '../../../text/json-values.ts';
import { isAtLeast } from '../../shared/versions.ts';

/** The tables of one major version. Only these are ever read: the file also holds credentials. */
export interface Generation {
  sessions: string;
  messages: string;
  order: string;
  lastFirst: string;
}

export const VERSION_2: Generation = {
  sessions: 'session_v2',
  messages: 'session_message',
  order: 'seq',
  lastFirst: 'seq desc',
};
const VERSION_2_COLUMNS =
  'fork_session_id, tokens_input, tokens_output, tokens_reasoning, tokens_cache_read, tokens_cache_write,';
/** Ids have wrapped around, so time comes first. */
const VERSION_1: Generation = {
  sessions: 'session',
  messages: 'message',
  order: 'time_created, id',
  lastFirst: 'time_created desc, id desc',
};

export interface SessionRow {
  id: string;
  generation: Generation;
  /** As `info` in an export. */
  info: Fields;
  stamp: Stamp;
}

/** A measure of the work to read it. Adding up the true sizes would read the whole file. */
const BYTES_PER_MESSAGE = 8192;

interface Schema {
  tables: ReadonlySet<string>;
  generations: Generation[];
}

interface Known {
  token: string;
  schema: Schema;
  rows: Map<string, SessionRow | undefined>;
  isWhole: boolean;
}

const known = new Map<string, Known>();

function knownOf(path: string): Known {
  const [token, earlier] = [databaseToken(path), known.get(path)];
  if (earlier?.token === token) return earlier;
  const tables = new Set(
    query(path, "select name from sqlite_master where type = 'table'").map(({ name }) => textOf(name)),
  );
  const generations = [VERSION_2, VERSION_1].filter(
    ({ sessions, messages }) => tables.has(sessions) && tables.has(messages),
  );
  if (tables.size && !generations.length) throw new FileError('it has no sessions in a form that ctxtop knows');
  const fresh = { token, schema: { tables, generations }, rows: new Map(), isWhole: false };
  known.set(path, fresh);
  return fresh;
}

export const hasTable = (path: string, name: string): boolean => knownOf(path).schema.tables.has(name);

function rowOf(row: Fields, generation: Generation): SessionRow {
  const [id, created] = [textOf(row.id), epochOf(row.time_created) ?? 0];
  // Version 2 takes over the sessions of version 1 with the number that they had.
  const version = generation === VERSION_2 && !isAtLeast(textOf(row.version), '2') ? '2' : row.version;
  const { parent_id: parentID, fork_session_id: forkedFrom, directory, title } = row;
  const revert = parseFields(textOf(row.revert) || '{}')?.messageID;
  const cache = { read: row.tokens_cache_read, write: row.tokens_cache_write };
  const tokens = { input: row.tokens_input, output: row.tokens_output, reasoning: row.tokens_reasoning, cache };
  return {
    id,
    generation,
    info: {
      id,
      parentID,
      forkedFrom,
      directory,
      title,
      version,
      tokens,
      revert: { messageID: revert },
      time: { created },
    },
    stamp: {
      token: [id, generation.sessions, row.time_updated, row.changes, row.messages, row.written, revert].join(' '),
      size: countOf(row.messages) * BYTES_PER_MESSAGE,
      modifiedAt: Math.max(epochOf(row.time_updated) ?? 0, epochOf(row.written) ?? 0),
      createdAt: created,
    },
  };
}

/** Of a session that both versions have, the one that was written later. */
export function selectSessions(path: string, clauses: string, ...values: string[]): SessionRow[] {
  const { tables, generations } = knownOf(path).schema;
  const changes = tables.has('event_sequence') ? '(select seq from event_sequence where aggregate_id = s.id)' : 'null';
  const rows = new Map<string, SessionRow>();
  for (const generation of generations) {
    const { sessions, messages, lastFirst } = generation;
    const sql = `select id, parent_id, directory, title, version, revert, time_created, time_updated,
      ${generation === VERSION_2 ? VERSION_2_COLUMNS : ''} ${changes} as changes,
      (select count(*) from ${messages} where session_id = s.id) as messages,
      (select time_updated from ${messages} where session_id = s.id order by ${lastFirst} limit 1) as written
      from ${sessions} as s where id in (select id from ${sessions} ${clauses})`;
    for (const row of query(path, sql, ...values).map((own) => rowOf(own, generation))) {
      const other = rows.get(row.id);
      const isLater = !other || (row.stamp.modifiedAt > other.stamp.modifiedAt && row.stamp.size > other.stamp.size);
      if (isLater) rows.set(row.id, row);
    }
  }
  return [...rows.values()];
}

/** Each of them is asked for its stamp next, so they are kept until the database changes. */
export function allSessions(path: string): SessionRow[] {
  const own = knownOf(path);
  if (!own.isWhole) for (const row of selectSessions(path, '')) own.rows.set(row.id, row);
  own.isWhole = true;
  return [...own.rows.values()].filter((row) => row !== undefined);
}

export function sessionRow(path: string, id: string): SessionRow | undefined {
  const { rows, isWhole } = knownOf(path);
  if (!isWhole && !rows.has(id)) rows.set(id, selectSessions(path, 'where id = ?', id)[0]);
  return rows.get(id);
}
