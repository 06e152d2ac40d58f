import { groupBy } from '../../../collections/group-by.ts';
import { orElse } from '../../../platform/files.ts';
import { goneError, listSource } from '../../../sources/record-list.ts';
import type { Source } from '../../../sources/source.ts';
import { filesOfDatabase, query } from '../../../sources/sqlite.ts';
import { type Fields, parseFields, textOf } from '../../../text/json-values.ts';
import { fromVersion2, headerOf, snapshotOf } from '../messages.ts';
import { hasTable, type SessionRow, sessionRow, VERSION_2 } from './session-rows.ts';

/** `PATH#ID` */
export const databaseKey = (path: string, id: string): string => `${path}#${id}`;

export function splitDatabaseKey(key: string): [path: string, id: string] | null {
  const [, path, id] = /^(.+)#(ses_[\w-]+)$/s.exec(key) ?? [];
  return path && id ? [path, id] : null;
}

/** One query for many takes half the time, and is still over too soon to hold back a checkpoint. */
const MESSAGES_PER_QUERY = 32;
const AMONG = 'in (select value from json_each(?))';

/** By id, each with its size in bytes. One that is damaged is left out. */
function messagesIn(path: string, { generation }: SessionRow, ids: readonly string[]): Map<unknown, [Fields, number]> {
  const [list, isSecond] = [JSON.stringify(ids), generation === VERSION_2];
  const partRows = isSecond
    ? []
    : query(path, `select message_id as owner, data from part where message_id ${AMONG} order by message_id, id`, list);
  const partsOf = new Map(groupBy(partRows, ({ owner }) => owner));
  const rows = query(
    path,
    `select id, data ${isSecond ? ', type' : ''} from ${generation.messages} where id ${AMONG}`,
    list,
  );
  return new Map(
    rows.flatMap(({ id, type, data: text }): [unknown, [Fields, number]][] => {
      const [data, texts] = [parseFields(textOf(text)), (partsOf.get(id) ?? []).map((part) => textOf(part.data))];
      if (!data) return [];
      const parts = texts.flatMap((own) => parseFields(own) ?? []);
      const bytes = texts.reduce((sum, own) => sum + own.length, textOf(text).length);
      return [[id, [isSecond ? fromVersion2(id, type, data) : { info: { ...data, id }, parts }, bytes]]];
    }),
  );
}

/** A prompt's own row is written again with each turn's changes to files, which are not sent, so only its parts count. */
function versionsIn(path: string, { id, generation }: SessionRow): [ids: string[], versions: string[]] {
  const version =
    generation === VERSION_2
      ? 'time_updated'
      : `(select count(*) || ' ' || total(time_updated) from part where message_id = m.id)
        || iif(data like '%"role":"assistant"%', ' ' || time_updated, '')`;
  const sql = `select id, ${version} as version from ${generation.messages} as m where session_id = ? order by ${generation.order}`;
  const rows = query(path, sql, id);
  return [rows.map((row) => textOf(row.id)), rows.map((row) => `${row.id} ${row.version}`)];
}

function instructionsIn(path: string, { id, generation }: SessionRow): Fields | undefined {
  if (generation !== VERSION_2 || !hasTable(path, 'instruction_state')) return undefined;
  const sql = `select own.key as name, blob.value as value
    from instruction_state as state, json_each(state.initial_values) as own, instruction_blob as blob
    where state.session_id = ? and blob.hash = own.value order by own.key`;
  const parsed = (text: string) => parseFields(`{"value":${text}}`)?.value ?? text;
  return Object.fromEntries(query(path, sql, id).map(({ name, value }) => [textOf(name), parsed(textOf(value))]));
}

export function databaseSource(path: string, id: string): Source {
  const recordAt = (position: number) => {
    const row = sessionRow(path, id);
    if (!row || !position) return row ? headerOf(row.info, instructionsIn(path, row)) : null;
    const { messages, order } = row.generation;
    const sql = `select id from ${messages} where session_id = ? order by ${order} limit 1 offset ?`;
    const own = textOf(query(path, sql, id, position - 1)[0]?.id);
    return messagesIn(path, row, [own]).get(own)?.[0] ?? null;
  };
  return listSource({
    key: databaseKey(path, id),
    watched: filesOfDatabase(path),
    stamp: () => orElse(() => sessionRow(path, id)?.stamp ?? null, null),
    recordAt: (position) => orElse(() => recordAt(position), null),
    snapshot() {
      const row = sessionRow(path, id);
      if (!row) throw goneError();
      const [ids, versions] = versionsIn(path, row);
      let page = new Map<unknown, [Fields, number]>();
      const messageAt = (index: number) => {
        if (!page.has(ids[index])) page = messagesIn(path, row, ids.slice(index, index + MESSAGES_PER_QUERY));
        return page.get(ids[index]) ?? null;
      };
      return snapshotOf({ info: row.info, instructions: instructionsIn(path, row), versions, messageAt });
    },
  });
}
