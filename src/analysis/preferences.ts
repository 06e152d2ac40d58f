import type { Prices } from '../models/model.ts';
import { listPrices, scalePrices } from '../models/prices.ts';
import { resolveModel } from '../models/resolve.ts';
import type { RequestFacts } from '../session/events.ts';

export type Threshold = { share: number } | { tokens: number };

export interface ModelPreferences {
  window?: number;
  dumbZone?: Threshold;
  fadingZone?: Threshold;
  prices?: Prices;
}

/** What the user has set for a model, by flag or in the settings file. */
export type Preferences = (modelId: string | null) => ModelPreferences;

type Priced = Pick<RequestFacts, 'model' | 'contextTokens' | 'sentAt' | 'priceFactor'>;

export function pricesFor(
  { model, contextTokens, sentAt, priceFactor }: Priced,
  preferences: Preferences,
): Prices | null {
  const own = preferences(model).prices;
  if (own) return own;
  const listed = listPrices(resolveModel(model), contextTokens, sentAt);
  if (!listed || priceFactor === null) return null;
  return priceFactor === 1 ? listed : scalePrices(listed, priceFactor);
}
