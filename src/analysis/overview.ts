import { compactCommand } from './advice/compact-command.ts';
import { type Advice, type Situation, verdictsOn } from './advice/rules.ts';
import { missPatternOf } from './cache/miss-pattern.ts';
import { cacheStatus } from './cache/status.ts';
import type { ContextOverview } from './context.ts';
import { compactionSizes, priceOptions } from './cost/options.ts';
import { deadWeightOf } from './dead-weight.ts';
import type { Gauge, OpeningSizes } from './gauge.ts';

export interface Overview extends Situation {
  context: ContextOverview;
  advice: Advice[];
}

/** A weekend is still a break. */
const OVER_AFTER_MS = 3 * 86_400_000;

/** `isOpen` says whether a client is running the session, and is asked only of one that has long been idle. */
export function situationAt(context: Gauge, opening: OpeningSizes, now: number, isOpen: () => boolean): Situation {
  const [cache, compaction] = [cacheStatus(context, now), compactionSizes(context, opening)];
  const { latest, sendingSince, compactedAt } = context.moment;
  const lastActive = Math.max(latest?.answeredAt ?? now, sendingSince ?? 0, compactedAt ?? 0);
  const isOver = now - lastActive >= OVER_AFTER_MS && !isOpen();
  return { context, now, isOver, cache, compaction, options: priceOptions(context, compaction, cache, now) };
}

export function overviewAt(context: ContextOverview, now: number, isOpen = () => false): Overview {
  const situation = situationAt(context, context.opening, now, isOpen);
  const advice = verdictsOn(situation).map(({ explain, ...verdict }) => ({
    ...verdict,
    ...explain({
      deadTokens: deadWeightOf(context).isLarge ? deadWeightOf(context).tokens : 0,
      compactCommand: compactCommand(context),
      missPattern: missPatternOf(context),
    }),
  }));
  return { ...situation, context, advice };
}
