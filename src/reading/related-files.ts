import type { AnalysisInputs } from '../analysis/context.ts';
import { orElse } from '../platform/files.ts';
import type { Call } from '../session/events.ts';
import type { Invocation } from './invocation.ts';
import { type LoadedSession, placeOf } from './loaded-session.ts';
import { countMissingSubagents, readSubagents, type Subagent, subagentKeysOf } from './subagents.ts';
import { Transcript } from './transcript.ts';

/** What belongs to a session apart from its own requests. Most of it lies in other files. */
export interface RelatedFiles {
  subagents: readonly Subagent[];
  missingSubagents: number;
  sideCalls: readonly Call[];
}

export const NO_RELATED_FILES: RelatedFiles = { subagents: [], missingSubagents: 0, sideCalls: [] };

function readSideCalls(loaded: LoadedSession): readonly Call[] {
  const { harness } = loaded;
  const key = harness.sideCallsOf?.(placeOf(loaded));
  return key ? orElse(() => new Transcript(harness.sourceOf(key), [harness]).readWhole().session.sideCalls, []) : [];
}

/** As far as they had begun by `until`. */
export function readRelatedFiles(
  loaded: LoadedSession,
  inputs: AnalysisInputs,
  invocation: Invocation,
  until: number,
): RelatedFiles {
  const files = subagentKeysOf(loaded);
  return {
    subagents: readSubagents(loaded, files, inputs, invocation).filter(({ startedAt }) => startedAt <= until),
    missingSubagents: countMissingSubagents(loaded, files, until),
    sideCalls: [...loaded.session.sideCalls, ...readSideCalls(loaded)].filter(({ sentAt }) => sentAt <= until),
  };
}
