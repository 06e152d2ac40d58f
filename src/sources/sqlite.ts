import { accessSync, constants, type Stats } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { once } from '../collections/memoize.ts';
import { FileError, isBug, reasonOf } from '../platform/failure.ts';
import { statIfAny } from '../platform/files.ts';
import type { Fields } from '../text/json-values.ts';
import { optionalPackage } from '../text/libraries.ts';
import { toLabel } from '../text/plain-text.ts';

type Value = string | number;

interface Statement {
  all(...values: Value[]): Fields[];
}

interface Database {
  prepare(sql: string): Statement;
  exec(sql: string): void;
  close(): void;
}

interface Driver {
  DatabaseSync: new (location: string, options: { readOnly: true }) => Database;
}

interface Connection {
  database: Database;
  statements: Map<string, Statement>;
  /** The state of the files, where no client had them open. */
  closedState: string | null;
}

const NEEDS_DRIVER =
  'on this version of Node, run "npm install -g @photostructure/sqlite@2", or use Node 22.13 or later';
const IS_LOCKED = 'another program has locked it for now; try again';
/** How long we wait for the client. It never waits for us: a reader of a write-ahead log blocks no writer. */
const BUSY_MS = 200;
const ATTEMPTS = 3;

const driver = once((): Driver | undefined => {
  // Node 22 would print that the module is experimental, in the middle of the screen.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const builtIn = process.getBuiltinModule('node:sqlite');
  process.emitWarning = emitWarning;
  return (builtIn ?? optionalPackage('@photostructure/sqlite')) as Driver | undefined;
});

export const filesOfDatabase = (path: string): string[] => [path, `${path}-wal`];

/** Opening a log as root changes its ctime, so that is left out. */
const stateOf = (files: readonly (Stats | undefined)[]) =>
  files.map((stats) => stats && `${stats.size} ${stats.mtimeMs} ${stats.ino}`).join();
const statsOf = (path: string) => filesOfDatabase(path).map(statIfAny);

/** A log is written in place, and two writes can get the same time. */
const TIME_GRAIN_MS = 20;

/** Differs whenever the database may have changed. */
export function databaseToken(path: string): string {
  const files = statsOf(path);
  const isFresh = files.some((stats) => stats && Math.abs(Date.now() - stats.mtimeMs) < TIME_GRAIN_MS);
  return stateOf(files) + (isFresh ? performance.now() : '');
}

const connections = new Map<string, Connection>();

function disconnect(path: string): void {
  connections.get(path)?.database.close();
  connections.delete(path);
}

function connect(path: string): Connection {
  const files = statsOf(path);
  // SQLite would not name the cause. Opening the file to see would drop the locks of this process's other threads.
  accessSync(path, constants.R_OK);
  if (!files[0]?.isFile()) throw new FileError('it is not a regular file');
  const sqlite = driver();
  if (!sqlite) throw new FileError(NEEDS_DRIVER);
  // An ordinary reader would leave two new files beside a closed database.
  const closedState = files[1] ? null : stateOf(files);
  const database = new sqlite.DatabaseSync(closedState ? `${pathToFileURL(path)}?immutable=1` : path, {
    readOnly: true,
  });
  const connection = { database, closedState, statements: new Map() };
  connections.set(path, connection);
  // It serves the work in hand and no more, so that the client can tidy its log away when it closes.
  queueMicrotask(() => disconnect(path));
  database.exec(`pragma busy_timeout = ${BUSY_MS}`);
  return connection;
}

/** Each query is a transaction of its own, so none holds back the client's checkpoints. */
export function query(path: string, sql: string, ...values: Value[]): Fields[] {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const hasOpened = () => {
      const closedState = connections.get(path)?.closedState;
      return closedState && closedState !== stateOf(statsOf(path));
    };
    try {
      const { database, statements } = connections.get(path) ?? connect(path);
      const statement = statements.get(sql) ?? database.prepare(sql);
      statements.set(sql, statement);
      const rows = statement.all(...values);
      if (!hasOpened()) return rows;
    } catch (error) {
      if (error instanceof FileError || isBug(error) || 'syscall' in (error as Error)) throw error;
      if (!hasOpened()) {
        disconnect(path);
        const reason = toLabel(reasonOf(error), 80);
        throw new FileError(/locked|busy/.test(reason) ? IS_LOCKED : `it is damaged, or is not a database (${reason})`);
      }
    }
    disconnect(path);
  }
  throw new FileError('it kept changing while it was read');
}
