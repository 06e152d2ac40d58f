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

/** A weekend is still a break. After longer, a session that no client has open gets no advice. */
const OVER_AFTER_MS = 3 * 86_400_000;

export function overviewAt(context: ContextOverview, now: number, isOpen = false): Overview {
  const situation = situationAt(context, context.opening, now);
  const { latest, sendingSince, compactedAt } = context.moment;
  const lastActive = Math.max(latest?.answeredAt ?? now, sendingSince ?? 0, compactedAt ?? 0);
  const verdicts = isOpen || now - lastActive < OVER_AFTER_MS ? verdictsOn(situation) : [];
  const advice = verdicts.map(({ explain, ...verdict }) => ({
    ...verdict,
    ...explain({
      deadTokens: deadWeightOf(context).isLarge ? deadWeightOf(context).tokens : 0,
      compactCommand: compactCommand(context),
    }),
  }));
  return { ...situation, context, advice };
}
