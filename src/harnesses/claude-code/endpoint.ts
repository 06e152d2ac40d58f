import { TARIFF } from '../../models/tariff.ts';
import { chosenModel } from './model-names.ts';
import type { ClientSettings } from './settings.ts';

/** A Bedrock id opens with its region, or with `global`. */
const BEDROCK_ID = /(?:^|[/:])(?:([a-z-]+)\.)?anthropic\.claude/;

/** What a response's id and the ids of its model show of the endpoint that served it. */
export function endpointTariff(responseId: string, ...modelIds: string[]): number {
  for (const id of modelIds) {
    const region = id.includes('anthropic.') ? BEDROCK_ID.exec(id)?.[1] : undefined;
    if (region) return region === 'global' ? 0 : TARIFF.regional;
  }
  if (responseId.startsWith('msg_bdrk_')) return TARIFF.someBedrockRegion;
  return responseId.startsWith('msg_vrtx_') || modelIds.some((id) => id.includes('@')) ? TARIFF.someVertexRegion : 0;
}

export function regionalClouds(settings: ClientSettings): number {
  const model = chosenModel(settings);
  const region = settings.variable('CLOUD_ML_REGION');
  return (
    (endpointTariff('', model) === TARIFF.regional ? TARIFF.someBedrockRegion : 0) |
    (region && region !== 'global' ? TARIFF.someVertexRegion : 0)
  );
}
