import { spawnSync } from 'node:child_process';

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export interface Run {
  home: string;
  cwd?: string;
  input?: string;
  runs?: number;
  before?: () => void;
}

const options = ({ home, cwd = home, input }: Run) =>
  ({ cwd, input, env: { PATH: process.env.PATH, HOME: home }, encoding: 'utf8', maxBuffer: 1 << 26 }) as const;

/** Median milliseconds of `node ARGS`: of CPU, user and system over all threads, and by the wall clock. */
export function timesOf(args: string[], run: Run): { cpu: number; wall: number } {
  const times = Array.from({ length: run.runs ?? 9 }, () => {
    run.before?.();
    const start = performance.now();
    const { stdout, stderr, status } = spawnSync(
      'bash',
      ['-c', '"$@" >/dev/null && times', '-', process.execPath, ...args],
      options(run),
    );
    if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
    const children = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
    const cpu = children.reduce(
      (sum, [, minutes, seconds]) => sum + (Number(minutes) * 60 + Number(seconds)) * 1000,
      0,
    );
    return { cpu, wall: performance.now() - start };
  });
  return { cpu: median(times.map(({ cpu }) => cpu)), wall: median(times.map(({ wall }) => wall)) };
}

export const cpuMs = (args: string[], run: Run): number => timesOf(args, run).cpu;

const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

export function peakMegabytes(args: string[], run: Run): number {
  const { stderr } = spawnSync(process.execPath, ['--import', REPORT_PEAK, ...args], {
    ...options(run),
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  return Number(stderr.trim().split('\n').at(-1)) / 1024;
}
