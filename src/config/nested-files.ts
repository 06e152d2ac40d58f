import { readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { orElse } from '../platform/files.ts';

const MOST_FOLDERS = 1000;
const SKIPPED = /^\.|^(node_modules|vendor|target|dist|build|venv|__pycache__)$/;

/** Files with one of these names in the folders below `root`, the nearest first. A large tree is searched in part. */
export function nestedFiles(root: string, names: readonly string[]): string[] {
  const folders = [root];
  const found: string[] = [];
  for (const folder of folders) {
    for (const entry of orElse(() => readdirSync(folder, { withFileTypes: true }), [])) {
      const path = folder + sep + entry.name;
      if (!entry.isDirectory()) {
        if (folder !== root && names.includes(entry.name)) found.push(path);
      } else if (folders.length < MOST_FOLDERS && !SKIPPED.test(entry.name)) folders.push(path);
    }
  }
  return found;
}
