import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, sep } from 'node:path';
import { type Fields, parseFields } from '../text/json-values.ts';
import { FileError, isBug, isMissing } from './failure.ts';

/** Runs `use` on an open regular file. Pipes and devices are refused, because reading them may never end. */
export function withFile<T>(path: string, use: (descriptor: number, stats: Stats) => T): T {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new FileError(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    return use(descriptor, stats);
  } finally {
    closeSync(descriptor);
  }
}

const MEBIBYTE = 1 << 20;
const decoder = new TextDecoder();
export const decode = (bytes: Uint8Array | undefined): string => decoder.decode(bytes);

export function readText(path: string, limitMebibytes = 4): string {
  return withFile(path, (descriptor, { size }) => {
    if (size > limitMebibytes * MEBIBYTE) throw new FileError(`it is larger than ${limitMebibytes} MiB`);
    return decoder.decode(readFileSync(descriptor));
  });
}

/** For files that belong to another program, which may remove or rewrite them at any time. */
export function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch (error) {
    if (isBug(error)) throw error;
    return fallback;
  }
}

export const readFieldsIfAny = (path: string): Fields | null =>
  statIfAny(path) ? orElse(() => parseFields(readText(path)), null) : null;
export const namesIn = (folder: string): string[] => orElse(() => readdirSync(folder), []);
export const statIfAny = (path: string): Stats | undefined =>
  orElse(() => statSync(path, { throwIfNoEntry: false }), undefined);
export const realPath = (path: string): string => orElse(() => realpathSync.native(path), path);

/** The folder and each one above it, nearest first. */
export function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

/** Differs whenever one of the files has been written, made or removed. */
export const stampOf = (paths: readonly string[]): string =>
  paths
    .map(statIfAny)
    .map((stats) => (stats ? `${stats.ctimeMs} ${stats.size}` : ''))
    .join();

export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** The wanted files down to `depth` folders below. `onFault` hears of each folder that cannot be read. */
export function filesUnder(
  folder: string,
  isWanted: (name: string) => boolean,
  depth = 4,
  onFault = () => {},
): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = folder + sep + entry.name;
      if (!entry.isDirectory() && isWanted(entry.name)) return path;
      return depth && !entry.isFile() ? filesUnder(path, isWanted, depth - 1, onFault) : [];
    });
  } catch (error) {
    if (isBug(error)) throw error;
    if (!isMissing(error)) onFault();
    return [];
  }
}

/** As given, or once links are followed. */
export const liesIn = (folder: string, path: string): boolean =>
  isInside(folder, path) || isInside(realPath(folder), realPath(path));
