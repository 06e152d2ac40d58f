import { dirname } from 'node:path';
import { groupBy } from '../collections/group-by.ts';
import type { ConfigEntry } from './config.ts';

export interface FolderTotal {
  path: string;
  entries: number;
  /** On every request. */
  tokens: number;
}

/** A skill's own folder holds only that skill. */
const folderOf = ({ path }: ConfigEntry) => (/SKILL\.md$/.test(path) ? dirname(dirname(path)) : dirname(path));

/** What each folder of instruction files, skills or agents puts in every request, the largest first. */
export function folderTotals(entries: readonly ConfigEntry[]): FolderTotal[] {
  const sent = entries.filter(
    ({ kind, path, tokens }) => path && tokens && ['memory', 'skill', 'agent'].includes(kind),
  );
  return groupBy(sent, folderOf)
    .map(([path, own]) => ({
      path,
      entries: own.length,
      tokens: own.reduce((sum, { tokens }) => sum + (tokens ?? 0), 0),
    }))
    .sort((a, b) => b.tokens - a.tokens);
}
