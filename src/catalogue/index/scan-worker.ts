import { parentPort, workerData } from 'node:worker_threads';
import { type ScanJobs, takeJobs } from './scan-jobs.ts';

for (const result of takeJobs(workerData as ScanJobs)) parentPort?.postMessage(result);
