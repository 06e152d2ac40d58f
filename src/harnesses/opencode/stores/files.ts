import { readSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FileError } from '../../../platform/failure.ts';
import { decode, filesUnder, orElse, readText, stampOf, withFile } from '../../../platform/files.ts';
import { fileStamp } from '../../../sources/file-stamp.ts';
import { listSource, type Snapshot } from '../../../sources/record-list.ts';
import type { Source, Stamp } from '../../../sources/source.ts';
import { digestOf } from '../../../text/digest.ts';
import { epochOf, type Fields, fieldsOf, parseFields, textOf } from '../../../text/json-values.ts';
import { fromVersion2, type StoredSession, snapshotOf } from '../messages.ts';

const isJson = (name: string) => name.endsWith('.json');
const LIMIT_MEBIBYTES = 64;

/** Its records can only be found by reading it all. */
function wholeSource(key: string, watched: string[], stamp: Source['stamp'], load: () => StoredSession): Source {
  let last: { token: string | undefined; snapshot: Snapshot } | undefined;
  const snapshot = () => {
    const token = stamp()?.token;
    if (!last || last.token !== token) last = { token, snapshot: snapshotOf(load()) };
    return last.snapshot;
  };
  const recordAt = (position: number) =>
    position ? (snapshot().recordAt(position - 1)?.[0] ?? null) : snapshot().header(false);
  return listSource({ key, watched, stamp, snapshot, recordAt: (position) => orElse(() => recordAt(position), null) });
}

/** `storage/session/PROJECT/ID.json`, from before the database. */
export const isStoredSession = (path: string): boolean =>
  /[\\/]storage[\\/]session[\\/][^\\/]+[\\/]ses_[\w-]+\.json$/.test(path);

export const storedSessionsIn = (dataFolder: string, onFault?: () => void): string[] =>
  filesUnder(join(dataFolder, 'storage', 'session'), isJson, 1, onFault).filter(isStoredSession);

const fieldsAt = (path: string) => orElse(() => parseFields(readText(path, LIMIT_MEBIBYTES)), null);

/** A file for the session, one for each message and one for each part. */
export function storedSource(path: string): Source {
  const storage = dirname(dirname(dirname(path)));
  const folder = join(storage, 'message', basename(path, '.json'));
  const partsOf = (file: string) => filesUnder(join(storage, 'part', basename(file, '.json')), isJson, 0).sort();
  const stamp = (): Stamp | null => {
    const [own, messages] = [fileStamp(path), filesUnder(folder, isJson, 0).flatMap((file) => fileStamp(file) ?? [])];
    return (
      own && {
        token: `${own.token} ${digestOf(messages.map(({ token }) => token))}`,
        size: messages.reduce((sum, { size }) => sum + size, 0),
        modifiedAt: messages.reduce((latest, { modifiedAt }) => Math.max(latest, modifiedAt), own.modifiedAt),
        createdAt: own.createdAt,
      }
    );
  };
  return wholeSource(path, [path, folder], stamp, () => {
    const info = parseFields(readText(path));
    if (!info) throw new FileError('it is not whole');
    const createdAt = (own: Fields | null) => epochOf(fieldsOf(own?.time).created) ?? 0;
    const messages = filesUnder(folder, isJson, 0)
      .sort()
      .map((file) => ({ own: fieldsAt(file), parts: partsOf(file) }))
      .sort((a, b) => createdAt(a.own) - createdAt(b.own));
    return {
      info,
      versions: messages.map(({ own, parts }) => `${textOf(own?.id)} ${stampOf(parts)}`),
      messageAt(index) {
        const { own, parts = [] } = messages[index] ?? {};
        return own ? [{ info: own, parts: parts.flatMap((file) => fieldsAt(file) ?? []) }, parts.length * 2048] : null;
      },
    };
  });
}

function openingOf(descriptor: number): string {
  const bytes = Buffer.alloc(64);
  return decode(bytes.subarray(0, readSync(descriptor, bytes)));
}

export const isExport = (path: string): boolean =>
  /^\s*\{\s*"info"\s*:\s*\{/.test(orElse(() => withFile(path, openingOf), ''));

export const isDatabase = (path: string): boolean =>
  orElse(() => withFile(path, openingOf), '').startsWith('SQLite format');

/** What `opencode export` prints. */
export const exportSource = (path: string): Source =>
  wholeSource(
    path,
    [path],
    () => fileStamp(path),
    () => {
      if (isDatabase(path)) throw new FileError('it is a database: name a session that "ctxtop sessions" lists');
      const document = parseFields(readText(path, 256));
      if (!document) throw new FileError('it is not whole JSON; export it again, to a file and not through a pipe');
      if (!Array.isArray(document.messages)) throw new FileError('it is not a transcript');
      const messages = document.messages
        .map(fieldsOf)
        .map((own) => (own.info ? own : fromVersion2(own.id, own.type, own)));
      const [version, info] = [stampOf([path]), fieldsOf(document.info)];
      const isVersion2 = messages.some((own) => fieldsOf(own.info).isVersion2);
      return {
        info: isVersion2 ? { version: '2', directory: fieldsOf(info.location).directory, ...info } : info,
        versions: messages.map(() => version),
        messageAt: (index) => [messages[index] ?? {}, 8192],
      };
    },
  );
