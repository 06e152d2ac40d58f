import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Environment } from '../platform/environment.ts';
import { isMissing, reasonOf } from '../platform/failure.ts';
import { isInside, readText, realPath } from '../platform/files.ts';
import { checkoutOf } from '../platform/repository.ts';
import { parseCommentedJson } from '../text/commented-json.ts';
import { type Fields, isFields } from '../text/json-values.ts';
import { library } from '../text/libraries.ts';
import { homeRelative } from '../text/plain-text.ts';
import type { Flaw } from './config.ts';

const LIMIT_MEBIBYTES = 4;
const DEEPEST_FOLDER = 16;
const MOST_FILES = 20_000;

const SECRETS =
  /(^|[\\/])(\.claude\.json|auth\.json|oauth_creds\.json|\.docker[\\/]config\.json|\.env(rc|(\.\w+)*)|[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|my\.cnf|vault-token)|id_[a-z0-9]+|[\w.-]*(credentials|secrets)(\.(json|toml|ya?ml))?)$|\.(key|pem|p12|pfx|tfvars)$|[\\/](\.ssh|\.gnupg|\.aws|\.kube|\.config[\\/]gh)[\\/][^\\/]+(?<!\.md)$/;

/** Its byte order mark, or without one, a zero beside each letter. */
const UTF16_AS_UTF8 = /^(\ufffd{2}.{0,2000}\0|\0?([^\0]\0){2})/s;

interface Listed {
  name: string;
  path: string;
  isFolder: boolean;
}

/** Reads config files for a resolver. Whatever goes wrong becomes a flaw, and every path looked at can be watched. */
export class ConfigFiles {
  readonly environment: Environment;
  readonly flaws: Flaw[] = [];
  readonly sources = new Set<string>();
  readonly #root: string;
  readonly #listings = new Map<string, Listed[]>();
  readonly #stats = new Map<string, Stats | null>();
  readonly #realPaths = new Map<string, string>();
  readonly #parsed = new Map<string, Fields>();

  constructor(environment: Environment) {
    this.environment = { ...environment, cwd: realPath(environment.cwd) };
    this.#root = checkoutOf(this.environment.cwd, environment.home) ?? this.environment.cwd;
  }

  /** From the working folder if it is in the project, else from home. */
  nameOf(path: string): string {
    const { cwd, home } = this.environment;
    const isNear = cwd !== home && isInside(this.#root, path);
    return homeRelative(isNear ? relative(cwd, path) : path, home);
  }

  flaw(id: Flaw['id'], path: string, rest: Partial<Flaw> = {}): void {
    this.flaws.push({ id, path, subject: this.nameOf(path), ...rest });
  }

  /** Several steps ask about each file, and the system calls are most of an audit's time. */
  stat(path: string): Stats | null {
    if (!this.#stats.has(path))
      this.#stats.set(
        path,
        this.#attempt(path, () => statSync(path, { throwIfNoEntry: false }) ?? null),
      );
    return this.#stats.get(path) ?? null;
  }

  realPath(path: string): string {
    if (!this.#realPaths.has(path)) this.#realPaths.set(path, this.stat(path) ? realPath(path) : path);
    return this.#realPaths.get(path) ?? path;
  }

  exists(path: string): boolean {
    return this.stat(path) !== null;
  }

  /** Null if it is missing, or cannot be read. An instruction file can point at a secret, but ctxtop opens none. */
  text(path: string): string | null {
    if (!SECRETS.test(this.realPath(path))) return this.#readProse(path);
    if (this.exists(path))
      this.flaw('unreadable-file', path, {
        detail: 'it looks like a secret, so ctxtop does not open it',
        fix: 'The client may well send it. Remove the import or the link.',
      });
    return null;
  }

  json(path: string, { limitMebibytes = LIMIT_MEBIBYTES, allowsComments = false } = {}): Fields {
    let value = this.#parsed.get(path);
    try {
      const parsed =
        value ?? parseCommentedJson(this.#read(path, limitMebibytes) ?? '{}', { isStrict: !allowsComments });
      if (!isFields(parsed)) throw new Error('it is not an object');
      value = parsed;
    } catch (error) {
      this.flaw('broken-json', path, { detail: reasonOf(error) });
      value = {};
    }
    this.#parsed.set(path, value);
    return value;
  }

  toml(path: string): Fields {
    const text = this.text(path);
    try {
      return text ? library('smol-toml').parse(text) : {};
    } catch (error) {
      // The library's message quotes the faulty lines, which may be secrets.
      this.flaw('broken-json', path, {
        detail: `line ${(error as { line?: number }).line} is not valid TOML${text?.includes('\ufffd') ? ' (the file is not saved as UTF-8)' : ''}`,
        fix: 'Correct that line.',
      });
      return {};
    }
  }

  /** A folder's files and folders by name, with links followed. */
  list(folder: string): Listed[] {
    if (!this.#listings.has(folder)) this.#listings.set(folder, this.#readFolder(folder));
    return this.#listings.get(folder) ?? [];
  }

  #readFolder(folder: string): Listed[] {
    const entries =
      ((this.#realPaths.has(folder) || this.stat(folder)) &&
        this.#attempt(folder, () => readdirSync(folder, { withFileTypes: true }))) ||
      [];
    const isFolder = (entry: Dirent, path: string) =>
      entry.isSymbolicLink() ? this.#isLinkToFolder(path) : entry.isDirectory();
    return sortByName(entries).flatMap((entry) => {
      const path = folder + sep + entry.name;
      if (!entry.isSymbolicLink()) this.#realPaths.set(path, this.realPath(folder) + sep + entry.name);
      const kind = isFolder(entry, path);
      return kind === null ? [] : [{ name: entry.name, path, isFolder: kind }];
    });
  }

  /** The Markdown files at any depth. `stopsAt` names a file that stands for its whole folder. */
  markdownUnder(root: string, stopsAt?: string): string[] {
    const visited = new Set<string>();
    const found: string[] = [];
    const walk = (folder: string, depth: number) => {
      const real = this.realPath(folder);
      if (visited.has(real) || depth > DEEPEST_FOLDER || visited.size + found.length > MOST_FILES) {
        const detail = visited.has(real)
          ? 'it links to a folder that was already read'
          : 'it is too deep or too large to search';
        return this.flaw('unreadable-file', folder, { detail });
      }
      visited.add(real);
      const entries = this.list(folder);
      if (stopsAt && depth && entries.some(({ name }) => name === stopsAt))
        return void found.push(join(folder, stopsAt));
      for (const { name, path, isFolder } of entries) {
        if (isFolder) walk(path, depth + 1);
        else if (name.endsWith('.md')) found.push(path);
      }
    };
    if (this.exists(root)) walk(root, 0);
    return found;
  }

  #isLinkToFolder(path: string): boolean | null {
    const flaws = this.flaws.length;
    const stats = this.stat(path);
    if (!stats && this.flaws.length === flaws)
      this.flaw('unreadable-file', path, { detail: 'it is a link to nothing' });
    return stats ? stats.isDirectory() : null;
  }

  #readProse(path: string): string | null {
    const text = this.#read(path);
    const isNew = () => !this.flaws.some((flaw) => flaw.path === path && flaw.id === 'not-utf8');
    if (text && UTF16_AS_UTF8.test(text) && !path.endsWith('.toml') && isNew()) this.flaw('not-utf8', path);
    return text;
  }

  #read(path: string, limitMebibytes = LIMIT_MEBIBYTES): string | null {
    return this.stat(path) && this.#attempt(path, () => readText(path, limitMebibytes));
  }

  #attempt<T>(path: string, read: () => T): T | null {
    this.sources.add(path);
    try {
      return read();
    } catch (error) {
      if (!isMissing(error) && !this.flaws.some((flaw) => flaw.path === path && flaw.id === 'unreadable-file'))
        this.flaw('unreadable-file', path, { detail: reasonOf(error) });
      return null;
    }
  }
}

/** As localeCompare orders plain names, without loading the locale's tables. */
export function sortByName<Named extends { name: string }>(list: readonly Named[]): Named[] {
  return list
    .map((named) => ({ named, key: named.name.toLowerCase().replaceAll('_', ',').replaceAll(':', '.') }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ named }) => named);
}
