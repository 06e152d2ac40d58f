import type { Prices } from '../../models/model.ts';
import { listPrices, pricesAtLevel, scalePrices } from '../../models/prices.ts';
import { resolveModel } from '../../models/resolve.ts';
import { tariffFactor } from '../../models/tariff.ts';
import type { RequestFacts } from '../../session/events.ts';
import type { Policy } from '../policy.ts';
import type { Preferences } from '../preferences.ts';

export interface Pricing {
  preferences: Preferences;
  policy?: Pick<Policy, 'regionalClouds' | 'clientPrices'>;
}

export type Priced = Pick<RequestFacts, 'model' | 'contextTokens' | 'sentAt' | 'tariff' | 'priceLevel'>;

/** The user's own prices as they stand, or else the list prices of that day with their surcharges, or else the client's. */
export function pricesFor(
  { model, contextTokens, sentAt, tariff, priceLevel }: Priced,
  { preferences, policy }: Pricing,
): Prices | null {
  const own = preferences(model).prices;
  if (own) return own;
  const known = resolveModel(model);
  if (!known.prices) return policy?.clientPrices?.(model) ?? (priceLevel ? pricesAtLevel(priceLevel) : null);
  const [listed, factor] = [
    listPrices(known, contextTokens, sentAt),
    tariffFactor(tariff, known, policy?.regionalClouds),
  ];
  if (!listed || factor === null) return null;
  return factor === 1 ? listed : scalePrices(listed, factor);
}

const SOURCES = ['list', 'your', "the client's"] as const;
type PriceSource = (typeof SOURCES)[number];

/** One source, or several joined by "and". */
export type PriceKind = PriceSource | `${PriceSource} and ${string}`;

/** Whose prices these models have. Give only those that have one. */
export function priceKindOf(models: Iterable<string | null>, preferences: Preferences): PriceKind {
  const sourceOf = (model: string | null): PriceSource =>
    preferences(model).prices ? 'your' : !model || resolveModel(model).prices ? 'list' : "the client's";
  const used = [...new Set(models)].map(sourceOf);
  return (SOURCES.filter((source) => used.includes(source)).join(' and ') || 'list') as PriceKind;
}

export function priceNote(kind: PriceKind): string {
  const [hasList, hasOwn, hasClients] = SOURCES.map((source) => kind.includes(source));
  const usual = hasOwn
    ? `Dollars are your prices${hasList ? ' where you set them, and API list prices elsewhere' : ''}.`
    : hasList && 'Dollars are API list prices, whatever your plan.';
  const clients = hasClients && "Models that ctxtop does not know have the client's own prices.";
  return [usual, clients].filter(Boolean).join(' ');
}
