import type { Prices } from '../models/model.ts';

export type Threshold = { share: number } | { tokens: number };

export interface ModelPreferences {
  window?: number;
  dumbZone?: Threshold;
  fadingZone?: Threshold;
  prices?: Prices;
}

/** What the user has set for a model, by flag or in the settings file. */
export type Preferences = (modelId: string | null) => ModelPreferences;
