import { compactCommand } from './advice/compact-command.ts';
import { type Advice, type Situation, verdictsOn } from './advice/rules.ts';
import { cacheStatus } from './cache/status.ts';
import type { ContextOverview } from './context.ts';
import { compactionSizes, priceOptions } from './cost/options.ts';
import { deadWeightOf } from './dead-weight.ts';
import type { Gauge, OpeningSizes } from './gauge.ts';

export interface Overview extends Situation {
  context: ContextOverview;
  advice: Advice[];
}

export function situationAt(context: Gauge, opening: OpeningSizes, now: number): Situation {
  const [cache, compaction] = [cacheStatus(context, now), compactionSizes(context, opening)];
  return { context, now, cache, compaction, options: priceOptions(context, compaction, cache, now) };
}

export function overviewAt(context: ContextOverview, now: number): Overview {
  const situation = situationAt(context, context.opening, now);
  const advice = verdictsOn(situation).map(({ explain, ...verdict }) => ({
    ...verdict,
    ...explain({ deadTokens: deadWeightOf(context).tokens, compactCommand: compactCommand(context) }),
  }));
  return { ...situation, context, advice };
}
