import type { Model } from './model.ts';

/** What a transcript shows of how a call was served. A tariff is a sum of these, and 0 is the standard one. */
export const TARIFF = {
  fast: 1,
  flex: 2,
  usOnly: 4,
  regional: 8,
  someBedrockRegion: 16,
  someVertexRegion: 32,
} as const;

export const WEB_SEARCH_USD = 0.01;
const FLEX_FACTOR = 0.5;
const LOCATION_FACTOR = 1.1;

/** What it multiplies list prices by; null if that is not known. `regionalClouds` are those that settings show to be regional. */
export function tariffFactor(tariff: number, model: Model, regionalClouds = 0): number | null {
  const speed = tariff & TARIFF.fast ? model.fastFactor : tariff & TARIFF.flex ? FLEX_FACTOR : 1;
  const isRegional = tariff & (TARIFF.regional | regionalClouds) && !model.hasFlatCloudPrice;
  return speed === undefined ? null : speed * (isRegional || tariff & TARIFF.usOnly ? LOCATION_FACTOR : 1);
}
