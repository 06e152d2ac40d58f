import { ancestorsOf, isInside } from '../platform/files.ts';
import { gitRootOf } from '../platform/repository.ts';
import { digestOf } from '../text/digest.ts';
import type { ConfigEntry } from './config.ts';
import type { ConfigFiles } from './config-files.ts';
import { type Count, lineCount, memoryEntry, notLoaded } from './resolver.ts';

/** From the working folder up to the repository's root, or with no repository, to the top. */
export function foldersToRoot(cwd: string): string[] {
  const [above, root] = [ancestorsOf(cwd), gitRootOf(cwd)];
  return root ? above.filter((folder) => isInside(root, folder)) : above;
}

export interface InstructionFormat {
  count: Count;
  /** The file as the client sends it. */
  wrap(path: string, text: string): string;
}

export const textDigestOf = (text: string): number => digestOf(text.replaceAll('\r', '').trim());

/** None if it is missing or empty. */
export function instructionEntries(
  files: ConfigFiles,
  [scope, path]: readonly [scope: string, path: string],
  { count, wrap }: InstructionFormat,
  onDemandNote?: string,
): ConfigEntry[] {
  const text = files.text(path);
  if (!text?.trim()) return [];
  const entry = memoryEntry(files, path, scope, wrap(path, text), count, onDemandNote !== undefined);
  return [{ ...entry, lines: lineCount(text), note: onDemandNote, textDigest: textDigestOf(text) }];
}

/** The first of these files that is there is sent, and hides the others. */
export function firstInstructions(
  files: ConfigFiles,
  scope: string,
  paths: readonly string[],
  format: InstructionFormat,
): ConfigEntry[] {
  const [winner, ...others] = paths.filter((path) => files.exists(path));
  if (!winner) return [];
  return [
    ...instructionEntries(files, [scope, winner], format),
    ...others
      .filter((path) => files.realPath(path) !== files.realPath(winner))
      .flatMap((path) => instructionEntries(files, [scope, path], format))
      .map((entry) => notLoaded(entry, `hidden by ${files.nameOf(winner)}`)),
  ];
}

/** Each `@path` outside code, as it is written. */
export function mentionedPaths(text: string): string[] {
  const prose = text.replace(/(`{3,})[\s\S]*?(\1|$)|`[^`\n]*`/g, '');
  return [...prose.matchAll(/(?:^|\s)@([./A-Za-z][^\s\p{Cc}]*)/gu)].map(([, written = '']) => written);
}
