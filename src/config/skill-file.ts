import { readdirSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { orElse, statIfAny } from '../platform/files.ts';
import { digestOf } from '../text/digest.ts';
import { toLabel } from '../text/plain-text.ts';
import type { ConfigEntry } from './config.ts';
import type { ConfigFiles } from './config-files.ts';
import { type Document, parseDocument, scalarOf } from './front-matter.ts';
import { type Count, notLoaded } from './resolver.ts';

export const SKILL_FILE = 'SKILL.md';

export interface SkillFile extends Document {
  path: string;
  modifiedAt: number | undefined;
  bundledTokens: number;
  declaredName: string;
  description: string;
}

const SPEC = { name: /^[a-z0-9]+(-[a-z0-9]+)*$/, nameLength: 64, descriptionLength: 1024 };
const BUNDLED = {
  mostFiles: 200,
  bytesPerToken: 3,
  skipped: /^\.|^node_modules$|\.(png|jpe?g|gif|webp|ico|pdf|ttf|otf|woff2?|zip|gz|pyc|mp[34])$/i,
};

export function readSkillFile(files: ConfigFiles, path: string): SkillFile | null {
  const text = files.text(path);
  if (text === null) return null;
  const document = parseDocument(text);
  if (document.isBroken) files.flaw('broken-front-matter', path);
  return {
    ...document,
    path,
    modifiedAt: files.stat(path)?.mtimeMs,
    bundledTokens: basename(path) === SKILL_FILE ? bundledTokens(files, path) : 0,
    declaredName: scalarOf(document.data.name),
    description: scalarOf(document.data.description),
  };
}

/** The skill in each folder directly under `folder`. Those that are nearly in the right place become flaws. */
export function skillPathsIn(files: ConfigFiles, folder: string): string[] {
  return files.list(folder).flatMap(({ path, isFolder }) => {
    if (!isFolder) return [];
    const inner = files.list(path);
    const skill = inner.find(({ name }) => name === SKILL_FILE);
    if (skill) return [skill.path];
    const misplaced = inner.flatMap((entry) =>
      entry.isFolder
        ? [entry.path + sep + SKILL_FILE].filter(statIfAny)
        : /^skill\.md$/i.test(entry.name)
          ? [entry.path]
          : [],
    );
    for (const stray of misplaced) files.flaw('skill-misplaced', stray);
    return [];
  });
}

/** By their sizes: they are not read. */
function bundledTokens(files: ConfigFiles, skillPath: string): number {
  const folders = files.list(dirname(skillPath)).length > 1 ? [dirname(skillPath)] : [];
  let [bytes, seen] = [0, 0];
  for (const folder of folders) {
    for (const entry of orElse(() => readdirSync(folder, { withFileTypes: true }), [])) {
      const path = folder + sep + entry.name;
      if (path === skillPath || BUNDLED.skipped.test(entry.name) || ++seen > BUNDLED.mostFiles) continue;
      if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile()) bytes += statIfAny(path)?.size ?? 0;
    }
  }
  return Math.round(bytes / BUNDLED.bytesPerToken);
}

export function checkAgainstSpec(
  files: ConfigFiles,
  { path, declaredName, description, isBroken }: SkillFile,
  subject: string,
): void {
  if (!description && !isBroken) files.flaw('skill-description-missing', path, { subject });
  if (basename(path) !== SKILL_FILE) return;
  const folder = basename(dirname(path));
  const name = declaredName || folder;
  if (name !== folder || !SPEC.name.test(name) || name.length > SPEC.nameLength)
    files.flaw('skill-name-invalid', path, {
      subject,
      detail: name === subject ? undefined : `name: ${toLabel(name, 40)}`,
    });
  if (description.length > SPEC.descriptionLength)
    files.flaw('skill-description-too-long', path, { subject, detail: `${description.length} characters` });
}

/** A skill's three levels. `line` is what the listing says of it, or null if it is not listed. */
export function skillEntry(
  skill: SkillFile,
  { name, scope, line }: { name: string; scope: string; line: string | null },
  count: Count,
): ConfigEntry {
  return {
    kind: 'skill',
    name: toLabel(name),
    path: skill.path,
    scope,
    loading: line === null ? 'on-demand' : 'always',
    tokens: line === null ? 0 : count(`${line}\n`),
    onDemandTokens: count(skill.body),
    bundledTokens: skill.bundledTokens,
    listing: line === null ? undefined : 'described',
    digest: digestOf([line ?? '']),
    modifiedAt: skill.modifiedAt,
  };
}

/** An entry that another of its name hides. */
export function shadow(files: ConfigFiles, entry: ConfigEntry, winnerPath: string): ConfigEntry {
  files.flaw('shadowed', entry.path, { detail: `by ${files.nameOf(winnerPath)}` });
  return notLoaded(entry, `hidden by ${files.nameOf(winnerPath)}`);
}
