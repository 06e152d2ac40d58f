import { join, sep } from 'node:path';
import type { ClientCache } from '../../analysis/policy.ts';
import { cacheFolder, type Environment } from '../../platform/environment.ts';
import { readFieldsIfAny } from '../../platform/files.ts';
import { removeOlderThan, writeCacheFile } from '../../platform/own-cache.ts';
import { countOf, type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { contextTokensOf } from './usage.ts';

/** What the client tells its status line and writes nowhere else. */
export interface ClientReport {
  model: string;
  clientVersion: string;
  modelWindow: number;
  contextTokens: number;
  /** Of the window in effect, in whole percent. */
  usedPercent: number;
  /** 0 where the client gave no cache figures. */
  expiresAt: number;
  isWarm: boolean;
}

const KEPT_MS = 30 * 86_400_000;

export function reportFromStatusInput(input: Fields): ClientReport {
  const window = fieldsOf(input.context_window);
  const cache = fieldsOf(input.prompt_cache);
  return {
    model: toLabel(textOf(fieldsOf(input.model).id)),
    clientVersion: toLabel(textOf(input.version)),
    modelWindow: countOf(window.context_window_size),
    contextTokens: contextTokensOf(fieldsOf(window.current_usage)),
    usedPercent: countOf(window.used_percentage),
    expiresAt: countOf(cache.expires_at) * 1000,
    isWarm: cache.warm === true,
  };
}

export const clientCacheOf = (report: ClientReport | null, reportedAt: number): ClientCache | undefined =>
  report?.expiresAt
    ? { contextTokens: report.contextTokens, reportedAt, isWarm: report.isWarm, expiresAt: report.expiresAt }
    : undefined;

export const reportFolder = (environment: Environment): string => join(cacheFolder(environment), 'status');
export const reportPath = (folder: string, sessionId: string): string =>
  `${folder}${sep}${sessionId.replace(/[^\w-]/g, '_').slice(0, 100)}.json`;

export function loadReport(path: string): ClientReport | null {
  const saved = readFieldsIfAny(path);
  return (
    saved && {
      model: toLabel(textOf(saved.model)),
      clientVersion: toLabel(textOf(saved.clientVersion)),
      modelWindow: countOf(saved.modelWindow),
      contextTokens: countOf(saved.contextTokens),
      usedPercent: countOf(saved.usedPercent),
      expiresAt: countOf(Number(saved.expiresAt) / 1000) * 1000,
      isWarm: saved.isWarm === true,
    }
  );
}

/** Leaves the report for the live view. A session's first report also clears out those of long-ended sessions. */
export function saveReport(environment: Environment, sessionId: string, report: ClientReport): void {
  const folder = reportFolder(environment);
  const path = reportPath(folder, sessionId);
  const saved = loadReport(path);
  if (JSON.stringify(saved) === JSON.stringify(report)) return;
  if (!saved) removeOlderThan(folder, KEPT_MS);
  writeCacheFile(path, JSON.stringify(report));
}
