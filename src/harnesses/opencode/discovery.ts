import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { isBug, reasonOf } from '../../platform/failure.ts';
import type { FileCensus } from '../../platform/file-census.ts';
import { filesUnder, orElse, readFieldsIfAny } from '../../platform/files.ts';
import { type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { homeRelative } from '../../text/plain-text.ts';
import type { FoundSession, ListedKey, SessionPlace, SubagentKey, Survey } from '../harness.ts';
import { filesById, MOST_SEARCHED, StartFolders } from '../shared/head-survey.ts';
import { databasesOf, opencodeData } from './paths.ts';
import { databaseKey, splitDatabaseKey } from './stores/database.ts';
import { isStoredSession, storedSessionsIn } from './stores/files.ts';
import { allSessions, type SessionRow, selectSessions } from './stores/session-rows.ts';

const storedId = (path: string) => basename(path, '.json');
const storedInfo = (path: string) => fieldsOf(readFieldsIfAny(path));

interface Found extends FoundSession {
  info: Fields;
}

const foundIn = (path: string, rows: () => SessionRow[], onFault?: () => void): Found[] => {
  const found = orElse(rows, null);
  if (!found) onFault?.();
  return (found ?? []).map(({ id, info, stamp }) => ({
    id,
    info,
    key: databaseKey(path, id),
    modifiedAt: stamp.modifiedAt,
  }));
};

const select = (environment: Environment, clauses: string, ...values: string[]) =>
  databasesOf(environment).flatMap((path) => foundIn(path, () => selectSessions(path, clauses, ...values)));

/** The client copies its older storage into the database, and leaves the files. */
function withStored<Own extends { id: string; key: string }>(found: Own[], stored: Own[]): Own[] {
  const ids = new Set(found.map(({ id }) => id));
  return [...found, ...stored.filter(({ id }) => !ids.has(id))];
}

export function list(environment: Environment, onFault?: () => void): ListedKey[] {
  const found = databasesOf(environment).flatMap((path) => foundIn(path, () => allSessions(path), onFault));
  const stored = storedSessionsIn(opencodeData(environment), onFault);
  return withStored(
    found,
    stored.map((key): Found => ({ id: storedId(key), key, modifiedAt: 0, info: {} })),
  ).map(({ key, info }) => ({ key, kind: info.parentID ? 'subagent' : 'session' }));
}

export const faults = (environment: Environment): string[] =>
  databasesOf(environment).flatMap((path) => {
    try {
      allSessions(path);
      return [];
    } catch (error) {
      if (isBug(error)) throw error;
      return `cannot read OpenCode's ${homeRelative(path, environment.home)}: ${reasonOf(error)}`;
    }
  });

export const findById = (environment: Environment, idStart: string): FoundSession[] =>
  'ses_'.startsWith(idStart.slice(0, 4))
    ? withStored<FoundSession>(
        select(environment, 'where id >= ? and id < ?', idStart, `${idStart}~`),
        filesById(storedSessionsIn(opencodeData(environment)), storedId, idStart),
      )
    : [];

const directories = new Map<string, string>();
const startFolders = new StartFolders((key) => {
  const { parentID, directory } = directories.has(key) ? { directory: directories.get(key) } : storedInfo(key);
  return parentID ? null : textOf(directory) || undefined;
});

export function survey(environment: Environment, census: FileCensus): Survey {
  const folder = opencodeData(environment);
  const found = select(environment, `where parent_id is null order by time_updated desc limit ${MOST_SEARCHED}`);
  for (const { key, info } of found) directories.set(key, textOf(info.directory));
  const stored = census
    .newestUnder(join(folder, 'storage', 'session'), (name) => name.endsWith('.json'), 1)
    .slice(0, MOST_SEARCHED)
    .map(({ path, modifiedAt }) => ({ id: storedId(path), key: path, modifiedAt }));
  const sessions = withStored(
    found.map(({ info: _, ...session }) => session),
    stored,
  ).sort((a, b) => b.modifiedAt - a.modifiedAt);
  // Not the log, which changes many times a second while any session works.
  return {
    candidates: startFolders.candidatesAmong(sessions, 'opencode', environment),
    folders: [join(folder, 'opencode.db')],
  };
}

function childrenOf({ id, key }: SubagentKey): SubagentKey[] {
  const [path] = splitDatabaseKey(key) ?? [];
  if (path) return foundIn(path, () => selectSessions(path, 'where parent_id = ?', id));
  const siblings = isStoredSession(key) ? filesUnder(dirname(key), (name) => name.endsWith('.json'), 0) : [];
  return siblings.filter((other) => storedInfo(other).parentID === id).map((own) => ({ id: storedId(own), key: own }));
}

/** With those that they started in turn. */
export function subagentsOf(session: SessionPlace): SubagentKey[] {
  const family = new Map<string, SubagentKey>([[session.id, session]]);
  for (const parent of family.values())
    for (const { id, key } of childrenOf(parent)) if (!family.has(id)) family.set(id, { id, key });
  return [...family.values()].slice(1);
}

/** That of the latest session, which shows what is installed. */
export const latestVersion = (environment: Environment): string =>
  textOf(
    select(environment, 'order by time_updated desc limit 1').sort((a, b) => b.modifiedAt - a.modifiedAt)[0]?.info
      .version,
  );
