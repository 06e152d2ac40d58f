import type { Harness } from '../harnesses/harness.ts';
import { cacheFolder, type Environment } from '../platform/environment.ts';
import { FileCensus } from '../platform/file-census.ts';
import { bestWritten, candidatesIn } from '../reading/choose-session.ts';
import type { Setup } from '../session/events.ts';
import { IndexFolder } from './index/index-folder.ts';
import { refreshIfReadable } from './index/refresh.ts';

/** As the working folder's last session left it. */
export function lastSetup(harness: Harness, environment: Environment): Setup | null {
  const last = bestWritten(candidatesIn(harness, harness.survey(environment, new FileCensus())));
  const scanned =
    last && refreshIfReadable(new IndexFolder(cacheFolder(environment)), { harness, key: last.key }, 'calls');
  return scanned?.entry.standing.evidence.setup ?? null;
}
