import type { AnalysisInputs } from '../analysis/context.ts';
import { isRunning, type SubagentSummary, summariseSubagent } from '../analysis/subagent.ts';
import type { SubagentKey } from '../harnesses/harness.ts';
import { orElse } from '../platform/files.ts';
import type { Invocation } from './invocation.ts';
import { inputsFor, type LoadedSession, placeOf } from './loaded-session.ts';
import { Transcript } from './transcript.ts';

export interface Subagent extends SubagentSummary {
  key: string;
  /** Set where it lies inside its parent's file. */
  inlineId?: string;
}

export const subagentKeysOf = (loaded: LoadedSession): SubagentKey[] => loaded.harness.subagentsOf(placeOf(loaded));

export const inlineSubagents = ({ session, source }: LoadedSession, inputs: AnalysisInputs): Subagent[] =>
  [...session.subagents].flatMap(([inlineId, inner]) => {
    const summary = summariseSubagent(inner, session, inputs);
    return summary ? [{ ...summary, id: inlineId, key: source.key, inlineId }] : [];
  });

/** A subagent's own file. It is read on from where it was while the subagent works, and let go once it has answered. */
export class SubagentReader {
  subagent: Subagent | null = null;

  readonly #invocation: Invocation;
  #transcript: Transcript | null = null;
  #stamp = '';

  constructor(invocation: Invocation) {
    this.#invocation = invocation;
  }

  /** Returns whether the file had changed. One that cannot be read is left out. */
  read({ harness, session: parent }: LoadedSession, { key, title }: SubagentKey): boolean {
    const source = harness.sourceOf(key);
    const stamp = source.stamp()?.token ?? '';
    if (stamp === this.#stamp) return false;
    this.#stamp = stamp;
    const transcript = this.#transcript ?? new Transcript(source, [harness]);
    const loaded = orElse(() => transcript.readWhole(), null);
    const summary = loaded && summariseSubagent(loaded.session, parent, inputsFor(loaded, this.#invocation), title?.());
    this.subagent = summary && { ...summary, key };
    this.#transcript = summary && isRunning(summary, Date.now()) ? transcript : null;
    return true;
  }
}

export function readSubagents(
  loaded: LoadedSession,
  files: readonly SubagentKey[],
  inputs: AnalysisInputs,
  invocation: Invocation,
): Subagent[] {
  const inFiles = files.flatMap((file) => {
    const reader = new SubagentReader(invocation);
    reader.read(loaded, file);
    return reader.subagent ?? [];
  });
  return [...inlineSubagents(loaded, inputs), ...inFiles].sort((a, b) => a.startedAt - b.startedAt);
}

/** How many it has started that have no record of their own on disk. */
export function countMissingSubagents(loaded: LoadedSession, found: readonly SubagentKey[], until = Infinity): number {
  return [...loaded.session.startedSubagents].filter(
    ([id, time]) => time <= until && !found.some((file) => file.id === id),
  ).length;
}
