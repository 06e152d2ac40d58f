import type { Prices } from '../../models/model.ts';
import { listPrices, scalePrices } from '../../models/prices.ts';
import { resolveModel } from '../../models/resolve.ts';
import { tariffFactor } from '../../models/tariff.ts';
import type { RequestFacts } from '../../session/events.ts';
import type { Policy } from '../policy.ts';
import type { Preferences } from '../preferences.ts';

export interface Pricing {
  preferences: Preferences;
  policy?: Pick<Policy, 'regionalClouds'>;
}

export type Priced = Pick<RequestFacts, 'model' | 'contextTokens' | 'sentAt' | 'tariff'>;

/** The user's own prices as they stand, or else the list prices of that day with their surcharges. */
export function pricesFor(
  { model, contextTokens, sentAt, tariff }: Priced,
  { preferences, policy }: Pricing,
): Prices | null {
  const own = preferences(model).prices;
  if (own) return own;
  const known = resolveModel(model);
  const [listed, factor] = [
    listPrices(known, contextTokens, sentAt),
    tariffFactor(tariff, known, policy?.regionalClouds),
  ];
  if (!listed || factor === null) return null;
  return factor === 1 ? listed : scalePrices(listed, factor);
}

export type PriceKind = 'list' | 'your' | 'list and your';

/** Whose prices these models have. */
export function priceKindOf(models: Iterable<string | null>, preferences: Preferences): PriceKind {
  const all = [...new Set(models)];
  if (!all.some((model) => preferences(model).prices)) return 'list';
  return all.some((model) => !preferences(model).prices && resolveModel(model ?? '').prices) ? 'list and your' : 'your';
}

export const PRICE_NOTES: Record<PriceKind, string> = {
  list: 'Dollars are API list prices, whatever your plan.',
  your: 'Dollars are your prices.',
  'list and your': 'Dollars are your prices where you set them, and API list prices elsewhere.',
};
