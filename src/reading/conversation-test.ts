import type { SessionRef } from '../harnesses/harness.ts';
import { orElse } from '../platform/files.ts';
import type { Emit } from '../session/events.ts';
import { isConversation, newLogState } from '../session/log-state.ts';
import { RequestLog } from '../session/request-log.ts';
import { Reading } from './reading.ts';

const SLICE_BYTES = 1 << 16;

/** By key: true, which is for good, or the state in which it had none. */
const known = new Map<string, true | string>();

function readUntilKnown({ harness, key }: SessionRef): boolean {
  const log = new RequestLog(newLogState(''), (request) => request);
  const note: Emit = (event, subagentId) => subagentId === undefined && log.apply(event);
  const source = harness.sourceOf(key);
  const reading = new Reading(source, [harness], () => harness.createScanner(note, source));
  while (reading.read({ budget: SLICE_BYTES }) === 'appended' && !log.state.hasBegun && !reading.isForeign);
  return isConversation(log.state);
}

/** Reads no further than the first prompt. */
export function hasConversation(session: SessionRef): boolean {
  const earlier = known.get(session.key);
  if (earlier === true) return true;
  const token = session.harness.sourceOf(session.key).stamp()?.token ?? '';
  if (earlier !== token) known.set(session.key, orElse(() => readUntilKnown(session), false) || token);
  return known.get(session.key) === true;
}
