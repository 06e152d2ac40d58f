import type { Tuning, TuningRequest } from '../../config/tuning.ts';
import { textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import { clientFile } from '../shared/catalogue-limits.ts';
import { modelIdOf } from '../shared/provider-usage.ts';
import { fixedTuning, usualCompaction } from '../shared/usual-compaction.ts';
import { stores } from './discovery.ts';
import { policies } from './policy.ts';
import { agentFolder, piSettings } from './settings.ts';

export function piTuning({ environment, preferences }: TuningRequest): Tuning {
  const { defaultProvider, defaultModel } = piSettings(clientFile, agentFolder(environment), null).user;
  if (!textOf(defaultProvider) || !textOf(defaultModel)) return fixedTuning('pi', 'its settings name no default model');
  const policy = policies(environment)({ id: '', key: stores(environment)[0] ?? '', cwd: null });
  const compaction = usualCompaction(policy, preferences);
  const model = JSON.stringify(toLabel(`${defaultProvider}/${defaultModel}`));
  return {
    compaction: { ...compaction, onlyModel: modelIdOf(textOf(defaultProvider), textOf(defaultModel)) },
    note: `For pi, compacting sooner was tried only on its default model, ${model}.`,
    compactingAt(tokens) {
      const copied = `{ ${model}: { "reserveTokens": ${compaction.modelWindow - tokens} } }`;
      return { how: `In pi's settings.json, set compaction.modelOverrides to ${copied}.`, copied };
    },
    instructionFile: 'AGENTS.md',
  };
}
