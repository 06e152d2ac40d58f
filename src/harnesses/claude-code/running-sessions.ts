import { join } from 'node:path';
import type { Environment } from '../../platform/environment.ts';
import { namesIn, readFieldsIfAny, statIfAny } from '../../platform/files.ts';
import { isRunning } from '../../platform/processes.ts';
import { textOf } from '../../text/json-values.ts';
import { toLabel, withoutControls } from '../../text/plain-text.ts';
import type { ClientProcess } from '../harness.ts';
import { registryFolder } from './paths.ts';

export interface Registration {
  sessionId: string;
  cwd: string;
  process: ClientProcess | 'ended';
}

/** The folder also holds secret `.key` files, which must never be opened. */
const ENTRY_NAME = /^\d+\.json$/;

const STATES = new Map<unknown, ClientProcess['state']>([
  ['busy', 'working'],
  ['waiting', 'waiting'],
  ['idle', 'idle'],
]);

/** The client's list of its running sessions. A client that was killed leaves its entry behind. */
export function readRegistry(environment: Environment): Registration[] {
  const folder = registryFolder(environment);
  return namesIn(folder)
    .filter((name) => ENTRY_NAME.test(name))
    .flatMap((name): Registration[] => {
      const entry = readFieldsIfAny(join(folder, name));
      const sessionId = textOf(entry?.sessionId);
      if (!entry || !/^[\w-]+$/.test(sessionId)) return [];
      const pid = Number(entry.pid);
      const process = {
        key: String(pid),
        startedAt: Number(entry.startedAt) || 0,
        state: STATES.get(entry.status),
        since: Number(entry.statusUpdatedAt) || undefined,
        waitingFor: entry.status === 'waiting' ? toLabel(textOf(entry.waitingFor), 60) : '',
        isInDialog: entry.waitingFor === 'dialog open',
        cwd: withoutControls(textOf(entry.cwd)),
        isBackground: entry.kind === 'bg' || textOf(entry.entrypoint).startsWith('sdk'),
      };
      return [
        { sessionId, cwd: textOf(entry.cwd), process: isRunning(pid, textOf(entry.procStart)) ? process : 'ended' },
      ];
    });
}

export const running = (environment: Environment): [string, ClientProcess][] | null =>
  statIfAny(registryFolder(environment))
    ? readRegistry(environment).flatMap(({ sessionId, process }) => (process === 'ended' ? [] : [[sessionId, process]]))
    : null;
