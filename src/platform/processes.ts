import { readFileSync } from 'node:fs';
import { errorCode } from './failure.ts';
import { orElse } from './files.ts';

const START_TIME_FIELD = 19;

/** `startTicks` tells a process from a later one that got its id. Only Linux offers it without running a program. */
export function isRunning(pid: number, startTicks: string): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  const stat = process.platform === 'linux' ? orElse(() => readFileSync(`/proc/${pid}/stat`, 'latin1'), '') : '';
  if (!stat) return true;
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] !== 'Z' && (!/^\d+$/.test(startTicks) || fields[START_TIME_FIELD] === startTicks);
}
