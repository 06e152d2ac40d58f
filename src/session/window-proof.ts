import type { Setup } from './events.ts';
import type { WindowEvidence } from './request.ts';

export const NO_SETUP: Setup = {
  model: null,
  clientVersion: null,
  effort: null,
  recordedModelWindow: null,
  recordedWindow: null,
  chosenWindow: null,
};

/** A run of requests during which nothing that sets the window changed. */
interface Stretch {
  setup: Setup;
  peak: number;
}

/** What a session's usage proves of its windows. A later prompt that fits proves as much for the earlier ones. */
export interface WindowProof {
  stretches: Stretch[];
  modelPeaks: Record<string, number>;
  /** The peaks that the latest prompt raised, as they were, in case its size is revised. */
  raised?: { stretch: number; peak: number; key: string; modelPeak: number };
}

export const newProof = (): WindowProof => ({ stretches: [{ setup: NO_SETUP, peak: 0 }], modelPeaks: {} });

const modelKey = (setup: Setup) => `${setup.model} ${setup.recordedModelWindow}`;
const WINDOW_KEYS = ['model', 'provider', 'clientVersion', 'recordedModelWindow', 'chosenWindow'] as const;

export function noteSetup({ stretches }: WindowProof, setup: Setup): void {
  const stretch = stretches.at(-1) as Stretch;
  // A client that first says what its window is has not changed it.
  const isSameWindow =
    WINDOW_KEYS.every((key) => setup[key] === stretch.setup[key]) &&
    (stretch.setup.recordedWindow ?? setup.recordedWindow) === setup.recordedWindow;
  if (isSameWindow || !stretch.peak) stretch.setup = setup;
  else stretches.push({ setup, peak: 0 });
}

export function notePrompt(proof: WindowProof, tokens: number): void {
  const { stretches, modelPeaks } = proof;
  proof.raised = undefined;
  const stretch = stretches.at(-1) as Stretch;
  if (tokens <= stretch.peak) return;
  const key = modelKey(stretch.setup);
  proof.raised = { stretch: stretches.length - 1, peak: stretch.peak, key, modelPeak: modelPeaks[key] ?? 0 };
  stretch.peak = tokens;
  modelPeaks[key] = Math.max(tokens, modelPeaks[key] ?? 0);
}

export function retractPrompt({ stretches, modelPeaks, raised }: WindowProof): void {
  if (!raised) return;
  (stretches[raised.stretch] as Stretch).peak = raised.peak;
  modelPeaks[raised.key] = raised.modelPeak;
}

export function evidenceIn({ stretches, modelPeaks }: WindowProof, index = stretches.length - 1): WindowEvidence {
  const { setup, peak } = stretches[index] as Stretch;
  return { setup, setupPeak: peak, modelPeak: modelPeaks[modelKey(setup)] ?? 0 };
}

/** The same object, unless something in it changes. */
export const changedSetup = (setup: Setup, changes: Partial<Setup>): Setup =>
  Object.entries(changes).every(([key, value]) => setup[key as keyof Setup] === value)
    ? setup
    : { ...setup, ...changes };
