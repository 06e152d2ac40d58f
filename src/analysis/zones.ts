import type { ModelPreferences, Threshold } from './preferences.ts';

export type Zone = 'smart' | 'fading' | 'dumb';

export interface Zones {
  fadingFrom: number;
  dumbFrom: number;
}

const DUMB_SHARE = 0.4;
const DUMB_TOKENS = 200_000;
const FADING_SHARE_OF_DUMB = 0.75;

/** Zones go by the model's own window: a compaction setting does not make a model sharper or duller. */
export function zonesFor(modelWindow: number, { dumbZone, fadingZone }: ModelPreferences): Zones {
  const tokens = (threshold: Threshold) =>
    Math.round('share' in threshold ? threshold.share * modelWindow : threshold.tokens);
  const dumbFrom = dumbZone ? tokens(dumbZone) : Math.min(tokens({ share: DUMB_SHARE }), DUMB_TOKENS);
  const fadingFrom = fadingZone ? tokens(fadingZone) : Math.round(dumbFrom * FADING_SHARE_OF_DUMB);
  return { fadingFrom: Math.min(fadingFrom, dumbFrom), dumbFrom };
}

export const zoneAt = (tokens: number, { fadingFrom, dumbFrom }: Zones): Zone =>
  tokens >= dumbFrom ? 'dumb' : tokens >= fadingFrom ? 'fading' : 'smart';
