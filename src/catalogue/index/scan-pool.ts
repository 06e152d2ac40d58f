import { availableParallelism } from 'node:os';
import { builtPath } from '../../text/libraries.ts';
import type { ItemEntry } from '../items/item-entry.ts';
import type { IndexEntry } from './entry.ts';
import { type ScanJobs, type ScanResult, takeJobs } from './scan-jobs.ts';

/** A thread takes about as long to start and warm up as this much takes to scan. */
const BYTES_PER_THREAD = 100 << 20;
/** How many times as long the fold takes. */
const FOLD_WORK = 3;
const SLICE_MS = 20;

/** Does the jobs on this thread, in slices so that keys are answered, and on as many others as the work repays. */
export function runScans<Entry extends IndexEntry | ItemEntry>(
  work: Omit<ScanJobs, 'counter'>,
  bytes: number,
  onResult: (result: ScanResult<Entry>) => void,
  signal?: AbortSignal,
): Promise<void> {
  const jobs = { ...work, counter: new Int32Array(new SharedArrayBuffer(4)) };
  let left = jobs.sessions.length;
  const helpers =
    Math.min(
      availableParallelism(),
      left,
      Math.floor((work.need === 'items' ? bytes * FOLD_WORK : bytes) / BYTES_PER_THREAD),
    ) - 1;
  return new Promise((resolve, reject) => {
    const stop = () => Atomics.store(jobs.counter, 0, jobs.sessions.length);
    const fail = (error: unknown) => {
      stop();
      reject(error);
    };
    const take = (result: ScanResult) => {
      if (!signal?.aborted) onResult(result as ScanResult<Entry>);
      if (!--left) resolve();
    };
    for (let count = 0; count < helpers; count++) {
      const { Worker } = process.getBuiltinModule('node:worker_threads');
      new Worker(builtPath('#scan-worker'), { workerData: jobs }).on('message', take).on('error', fail);
    }
    const own = takeJobs(jobs);
    const slice = () => {
      try {
        if (signal?.aborted) stop();
        for (const end = performance.now() + SLICE_MS; performance.now() < end; ) {
          const { done, value } = own.next();
          if (done) return !left || signal?.aborted ? resolve() : undefined;
          take(value);
        }
        setImmediate(slice);
      } catch (error) {
        fail(error);
      }
    };
    slice();
  });
}
