import { ALWAYS_KEPT, compactInstructions } from '../../analysis/advice/compact-command.ts';
import { dumbZoneNotice, guardQuestion, USUAL_GUARD_DOLLARS } from '../../analysis/advice/guard.ts';
import { describeContext } from '../../analysis/context.ts';
import { situationOf } from '../../catalogue/status.ts';
import { reportFolder, reportPath } from '../../harnesses/claude-code/client-report.ts';
import { readHookInput } from '../../harnesses/claude-code/hook-input.ts';
import { otherGuard } from '../../harnesses/claude-code/other-guard.ts';
import type { Environment } from '../../platform/environment.ts';
import { statIfAny } from '../../platform/files.ts';
import { removeCacheFile, writeCacheFile } from '../../platform/own-cache.ts';
import { foldPresent } from '../../reading/present-fold.ts';
import { preferencesFrom } from '../../settings/load.ts';
import type { SettingsFile } from '../../settings/schema.ts';
import { type Fields, textOf } from '../../text/json-values.ts';
import { GUARD_EVENT, type GuardAnswer } from './guard-protocol.ts';

export interface HookCall {
  event: Fields;
  environment: Environment;
  file: SettingsFile;
}

const situationFor = ({ event, environment, file }: HookCall) =>
  situationOf(readHookInput(event, environment), environment, preferencesFrom(file, {}), Date.now());

function instructionsFor({ event, environment, file }: HookCall): string {
  const {
    session: { harness, key },
    policyIn,
  } = readHookInput(event, environment);
  const { session } = foldPresent(harness.sourceOf(key), [harness]);
  return compactInstructions(
    describeContext(session, { preferences: preferencesFrom(file, {}), policy: policyIn(session.cwd) }),
  );
}

/** The client appends this to its request for a summary. The user may have pasted the same already. */
const beforeCompaction = (call: HookCall) =>
  textOf(call.event.custom_instructions).includes(ALWAYS_KEPT) ? '' : instructionsFor(call);

/** The transcript may lag by a request, so a mark says that the zone has been announced, until the session leaves it. */
function afterTurn(call: HookCall): string {
  const notice = dumbZoneNotice(situationFor(call));
  const mark = reportPath(reportFolder(call.environment), `${textOf(call.event.session_id)}-dumb`);
  if (!notice) removeCacheFile(mark);
  if (!notice || statIfAny(mark)) return '';
  writeCacheFile(mark, '');
  return statIfAny(mark) ? JSON.stringify({ systemMessage: notice }) : '';
}

function beforePrompt(call: HookCall): string {
  const { guardOver = USUAL_GUARD_DOLLARS } = call.file;
  // A call that left no record may have renewed the cache, and the client knows of those.
  if (guardOver === false || call.event.is_cache_warm === true) return '';
  const situation = situationFor(call);
  const asked = guardQuestion(situation, guardOver);
  if (!asked || otherGuard(call.environment)) return '';
  const key = `${textOf(call.event.session_id)} ${situation.context.moment.latest?.id}`;
  return JSON.stringify({ ...asked, key, instructions: instructionsFor(call) } satisfies GuardAnswer);
}

export const ANSWERS = new Map<unknown, (call: HookCall) => string>([
  ['PreCompact', beforeCompaction],
  ['Stop', afterTurn],
  [GUARD_EVENT, beforePrompt],
]);
