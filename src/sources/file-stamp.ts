import type { Stats } from 'node:fs';
import { statIfAny } from '../platform/files.ts';
import type { Stamp } from './source.ts';

export const changeToken = ({ size, ctimeMs, ino }: Stats): string => `${size} ${ctimeMs} ${ino}`;

export function fileStamp(path: string): Stamp | null {
  const stats = statIfAny(path);
  if (!stats?.isFile()) return null;
  return { token: changeToken(stats), size: stats.size, modifiedAt: stats.mtimeMs, createdAt: stats.birthtimeMs };
}
