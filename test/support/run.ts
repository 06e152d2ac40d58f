import { spawnSync } from 'node:child_process';
import { reportJson } from '../../src/commands/report/json.ts';
import { review } from '../../src/commands/report/run.ts';
import { findNamedSession } from '../../src/commands/shared/find-session.ts';
import { HARNESSES } from '../../src/harnesses/registry.ts';
import { inputsFor } from '../../src/reading/loaded-session.ts';
import { NO_RELATED_FILES } from '../../src/reading/related-files.ts';
import { Transcript } from '../../src/reading/transcript.ts';
import { scratchFile } from './scratch.ts';
import { BIN } from './terminal.ts';

export function invocationFor({ home = process.env.HOME, cwd = home, variables = {}, preferences = {} } = {}) {
  return { environment: { home, cwd, variables }, harnesses: HARNESSES, preferences: () => preferences };
}

export const transcriptAt = (path) => new Transcript(findNamedSession(path, invocationFor()), HARNESSES);

export const jsonOf = (loaded, overview) =>
  reportJson({ loaded, overview, related: { ...NO_RELATED_FILES, sideCalls: loaded.session.sideCalls }, limits: [] });

/** The report on a log or a file, in this process. The clock stands where the log ends. */
export function reportOn(log, { at, now = at ? undefined : log.time, path = scratchFile(log), ...place } = {}) {
  const loaded = transcriptAt(path).readWhole();
  const overview = review(loaded, inputsFor(loaded, invocationFor(place)), { at, now });
  return jsonOf(loaded, overview);
}

export const tokensOf = (report, id) =>
  [...report.context.categories, ...report.context.items].find((entry) => entry.id === id)?.tokens ?? 0;

/** The built program, with its output piped. */
export function ctxtop(args, { home = process.env.HOME, cwd = home, env = {}, input = '', nodeArgs = [] } = {}) {
  const options = {
    cwd,
    input,
    env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, TZ: 'UTC', ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  };
  const { status, stdout, stderr } = spawnSync(process.execPath, [...nodeArgs, BIN, ...args], options);
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout || stderr);
    },
  };
}
