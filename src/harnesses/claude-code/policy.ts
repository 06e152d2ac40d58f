import type { CacheRules, Policy } from '../../analysis/policy.ts';
import { memoizeByText } from '../../collections/memoize.ts';
import type { Environment } from '../../platform/environment.ts';
import { liesIn, readFieldsIfAny, statIfAny } from '../../platform/files.ts';
import type { Setup } from '../../session/events.ts';
import { type Fields, isFields } from '../../text/json-values.ts';
import type { SessionPlace } from '../harness.ts';
import { ANTHROPIC_CACHE } from '../shared/cache-rules.ts';
import { isAtLeast } from '../shared/versions.ts';
import { type ClientReport, clientCacheOf, loadReport, reportFolder, reportPath } from './client-report.ts';
import { regionalClouds } from './endpoint.ts';
import { limitsFor } from './limits.ts';
import { projectsFolder } from './paths.ts';
import { ClientSettings, settingsFiles } from './settings.ts';
import { SINCE } from './versions.ts';

const IDLE_COMPACTION = { usualTokens: 200_000, leastTokens: 100_000, ttlSeconds: 3600 };

function idleCompactsFrom(setup: Setup, ttlSeconds: number | null, settings: ClientSettings): number | null {
  const isOn = settings.get('idleCompaction') !== false && !settings.isOn('DISABLE_COMPACT');
  if (!isOn || ttlSeconds !== IDLE_COMPACTION.ttlSeconds || !isAtLeast(setup.clientVersion, SINCE.compactsWhenIdle))
    return null;
  const chosen = Number(settings.variable('CLAUDE_CODE_IDLE_COMPACT_MIN_TOKENS'));
  return Math.max(IDLE_COMPACTION.leastTokens, chosen || IDLE_COMPACTION.usualTokens);
}

export const CACHE_RULES: CacheRules = () => ANTHROPIC_CACHE;
/** The request for a summary uses the 5-minute tier, even in a session on the 1-hour one. */
const COMPACTION = { carriedTokens: 15_500, keptShare: 0, rereadTokens: 6800, ttlSeconds: 300 };
const COMMANDS = { compact: '/compact', takesInstructions: true, clear: '/clear' };

/** This machine's settings say nothing about a transcript that came from somewhere else. `fresh` is what the client has just told. */
export function policies(environment: Environment): (session: SessionPlace, fresh?: ClientReport) => Policy {
  const layerAt = memoizeByText((path): Fields[] => [readFieldsIfAny(path)].filter(isFields));
  const settingsIn = memoizeByText((cwd) => {
    const files = settingsFiles(environment, cwd || null).map(({ path }) => path);
    return {
      files,
      settings: new ClientSettings(files.flatMap(layerAt), environment.variables),
    };
  });
  const [ownFolder, reports] = [projectsFolder(environment), reportFolder(environment)];
  return (session, fresh) => {
    const isOwn = fresh !== undefined || liesIn(ownFolder, session.key);
    const { files, settings } = isOwn ? settingsIn(session.cwd ?? '') : { files: [], settings: new ClientSettings() };
    const savedReport = reportPath(reports, session.id);
    const report = fresh ?? loadReport(savedReport);
    return {
      limits: (evidence, override) => limitsFor(evidence, override, settings, report),
      cache: CACHE_RULES,
      commands: COMMANDS,
      compaction: COMPACTION,
      clientCache: clientCacheOf(report, report && !fresh ? (statIfAny(savedReport)?.mtimeMs ?? 0) : Date.now()),
      idleCompactsFrom: (setup, ttlSeconds) => idleCompactsFrom(setup, ttlSeconds, settings),
      regionalClouds: regionalClouds(settings),
      isOwn,
      sources: [...files, savedReport],
    };
  };
}
