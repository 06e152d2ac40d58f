import { fstatSync, readFileSync, writeSync } from 'node:fs';
import { limitsAt } from '../../analysis/plan-limits.ts';
import { situationOf } from '../../catalogue/status.ts';
import { environmentOf } from '../../harnesses/accounts.ts';
import { saveLimitReading } from '../../harnesses/claude-code/plan-limits.ts';
import { readStatusInput } from '../../harnesses/claude-code/status-input.ts';
import { currentEnvironment } from '../../platform/environment.ts';
import { Failure, reasonOf } from '../../platform/failure.ts';
import { decode, orElse } from '../../platform/files.ts';
import { drawStatusLine } from '../../render/panels/status-line.ts';
import { clip, muted } from '../../render/primitives/line.ts';
import { paint } from '../../render/primitives/paint.ts';
import type { Look } from '../../render/primitives/theme.ts';
import { loadSettings, preferencesFrom, withFolders } from '../../settings/load.ts';
import { parseFields } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { colorDepthOf } from '../shared/color-depth.ts';
import type { CommonOptions } from '../shared/options.ts';
import { statusJson } from './json.ts';

/** The client indents the line. */
const MARGIN = 4;
const USUAL_WIDTH = 100;

async function statusText(options: CommonOptions, look: Look, width: number): Promise<string> {
  const environment = currentEnvironment();
  const fields = fstatSync(0).isCharacterDevice() ? null : parseFields(decode(readFileSync(0)));
  if (!fields) throw new Failure("expected Claude Code's status JSON on stdin");
  const file = await loadSettings(environment);
  look.isAscii ||= file.ascii ?? false;
  const now = Date.now();
  const input = readStatusInput(fields, withFolders(environment, file), now);
  const situation = situationOf(input, environment, preferencesFrom(file, options), now);
  const { moment, tokens } = situation.context;
  const account = environmentOf(input.session.harness, withFolders(environment, file), input.session.key);
  const limits = limitsAt(saveLimitReading(fields, account, moment.latest?.answeredAt ?? now, now), now);
  if (options.json) return JSON.stringify(statusJson(situation, limits));
  if (!moment.latest && (input.isUnsent || !tokens)) throw new Failure('no request yet');
  return paint(clip(drawStatusLine(situation, limits, width), width), look);
}

/** Never fails: the client would show nothing at all. It writes with no stream, which would take longer to load. */
export async function statusline(options: CommonOptions = {}): Promise<void> {
  const columns = Math.floor(Number(process.env.COLUMNS));
  const width = columns > 0 ? Math.max(Math.min(columns, 12), columns - MARGIN) : USUAL_WIDTH;
  // The client reads the line through a pipe and shows its colours.
  const look = { colorDepth: colorDepthOf(process.env, true), isAscii: options.ascii ?? false };
  const text = await statusText(options, look, width).catch((cause) => {
    const error = toLabel(reasonOf(cause).replace(/^\S*[\\/]/, ''));
    return options.json
      ? JSON.stringify({ schemaVersion: 1, error })
      : paint(clip([muted(`ctxtop: ${error}`)], width), look);
  });
  orElse(() => writeSync(1, `${text}\n`), 0);
}
