import type { Recommendation } from '../../analysis/insights/insights.ts';
import type { PricedCall, PricedConversation, Saving } from '../../analysis/insights/priced-call.ts';
import { replayCompacting, replayOtherTier, TIER_SECONDS } from '../../analysis/insights/replays.ts';
import type { Tuning } from '../../config/tuning.ts';
import type { Harness } from '../../harnesses/harness.ts';
import { dollars, writePrice } from '../../models/prices.ts';
import { formatDollars, formatLimit, formatShare, plural } from '../../text/format.ts';

/** A change of habit is not worth the trouble below these, or where few sessions would have felt it. */
const LEAST = { usd: 1, share: 0.02, sessions: 3 };
/** Sizes at which to try compacting, as shares of that at which the dumb zone starts. */
const TRIED_SHARES = [1, 0.75, 1.25, 1.5];
const CLEARLY_MORE = 1.2;
/** The tier in use is that of the latest sessions. */
const RECENT_SESSIONS = 5;

type Found = Omit<Recommendation, 'harnessId' | 'targets' | 'savedTokens'> | null;

class TotalSaving {
  usd = 0;
  times = 0;
  sessions = 0;

  add({ usd, times }: Saving): void {
    this.usd += usd;
    this.times += times;
    this.sessions += Number(times > 0);
  }
}

export const isWorthIt = (usd: number, periodUsd: number): boolean =>
  usd >= Math.max(LEAST.usd, periodUsd * LEAST.share);

const SAME_WORK = 'the work goes on unchanged. Each compaction pays for a summary, a new cache and files read again.';

/** Replays one harness's conversations under other settings, one at a time. */
export class Simulations {
  readonly #harness: Pick<Harness, 'id' | 'name'>;
  readonly #tuning: Tuning;
  readonly #guardOver: number;
  readonly #compacting: Map<number, TotalSaving>;
  readonly #guard = new TotalSaving();
  readonly #tiers = { '5m': new TotalSaving(), '1h': new TotalSaving() };
  readonly #lastTiers: { sentAt: number; ttlSeconds: number | null }[] = [];
  readonly #counts = { sessions: 0, requests: 0, dumbRequests: 0 };
  readonly #sessionsOn = { '5m': 0, '1h': 0 };

  constructor(harness: Pick<Harness, 'id' | 'name'>, tuning: Tuning, guardOver: number) {
    [this.#harness, this.#tuning, this.#guardOver] = [harness, tuning, guardOver];
    const { dumbFrom = 0, smallest = 0, compactAt = null } = tuning.compaction ?? {};
    const sizes = TRIED_SHARES.map((share) => (share === 1 ? dumbFrom : Math.round((dumbFrom * share) / 5000) * 5000));
    // One who compacts by then already has made this change.
    const isOpen = dumbFrom > 0 && (compactAt ?? Infinity) > dumbFrom;
    const wanted = sizes.filter((size) => isOpen && size >= smallest && size < (compactAt ?? Infinity));
    this.#compacting = new Map(wanted.map((size) => [size, new TotalSaving()]));
  }

  get hasSessions(): boolean {
    return this.#counts.sessions > 0;
  }

  add(conversation: PricedConversation): void {
    const { calls } = conversation;
    const [counts, last] = [this.#counts, calls.at(-1)];
    if (!last) return;
    counts.sessions++;
    counts.requests += calls.length;
    for (const { contextTokens } of calls)
      counts.dumbRequests += Number(contextTokens >= (this.#tuning.compaction?.dumbFrom ?? 0));
    const onlyModel = this.#tuning.compaction?.onlyModel;
    for (const [size, saving] of this.#compacting)
      saving.add(
        replayCompacting(conversation, ({ model }, tokens) => tokens >= size && (!onlyModel || model === onlyModel)),
      );
    const isCaught = ({ hadExpired, opensTurn, prices, ttlSeconds }: PricedCall, tokens: number) =>
      hadExpired && opensTurn && dollars(tokens, writePrice(prices, ttlSeconds)) > this.#guardOver;
    if (this.#tuning.guardCommand) this.#guard.add(replayCompacting(conversation, isCaught));
    if (!this.#tuning.tier) return;
    this.#lastTiers.push({ sentAt: last.sentAt, ttlSeconds: last.ttlSeconds });
    for (const tier of ['5m', '1h'] as const) {
      this.#tiers[tier].add(replayOtherTier(conversation, tier));
      this.#sessionsOn[tier] += Number(last.ttlSeconds === TIER_SECONDS[tier]);
    }
  }

  recommendations(periodUsd: number, flags: string): Recommendation[] {
    const pays = ({ usd, sessions }: TotalSaving) => isWorthIt(usd, periodUsd) && sessions >= LEAST.sessions;
    const common = { harnessId: this.#harness.id, targets: [], savedTokens: null };
    return [this.#autoCompact(pays), this.#cacheTier(periodUsd, flags), this.#coldResumes(pays)].flatMap((found) =>
      found ? { ...common, ...found } : [],
    );
  }

  #changeOf(settings: object | undefined): Recommendation['change'] {
    const { file } = this.#tuning;
    return file && settings ? { file, settings } : null;
  }

  #autoCompact(pays: (saving: TotalSaving) => boolean): Found {
    const paying = [...this.#compacting].filter(([, saving]) => pays(saving));
    const [best] = paying.toSorted(([, a], [, b]) => b.usd - a.usd);
    const { dumbFrom = 0 } = this.#tuning.compaction ?? {};
    // Each compaction loses detail, so a smaller size is only mentioned.
    const chosen =
      paying.find(([size]) => size === dumbFrom) ??
      paying.filter(([size]) => size > dumbFrom).sort(([, a], [, b]) => b.usd - a.usd)[0];
    if (!chosen || !best) return null;
    const [size, { usd, times, sessions }] = chosen;
    const { how, copied, settings } = this.#tuning.compactingAt(size);
    const { requests, dumbRequests, sessions: all } = this.#counts;
    const other =
      best[1].usd > usd * CLEARLY_MORE
        ? ` At ${formatLimit(best[0])} it would have saved ${formatDollars(best[1].usd)}, but with ${plural(best[1].times, 'compaction')}, and each one loses detail.`
        : '';
    return {
      id: 'auto-compact',
      title: `Let ${this.#harness.name} compact by itself at ${formatLimit(size)}`,
      evidence: `${formatShare(dumbRequests / requests)} of its requests had over ${formatLimit(dumbFrom)} tokens. It would have compacted ${plural(times, 'more time')}, in ${sessions} of ${all} sessions.${other}`,
      assumes: `This assumes that ${SAME_WORK}`,
      how,
      copied,
      savedUsd: usd,
      change: this.#changeOf(settings),
    };
  }

  #cacheTier(periodUsd: number, flags: string): Found {
    const recent = this.#lastTiers.sort((a, b) => b.sentAt - a.sentAt).slice(0, RECENT_SESSIONS);
    const tier = (['5m', '1h'] as const).find((own) =>
      recent.every(({ ttlSeconds }) => ttlSeconds === TIER_SECONDS[own]),
    );
    const other = tier === '5m' ? '1h' : '5m';
    const setting = this.#tuning.tier;
    if (!tier || !setting || setting.chosen === other || this.#sessionsOn[tier] < RECENT_SESSIONS) return null;
    const { usd, times } = this.#tiers[tier];
    if (!isWorthIt(usd, periodUsd)) return null;
    const pauses = `${plural(times, 'pause')} of between five minutes and an hour`;
    return {
      id: 'cache-ttl',
      title:
        other === '1h'
          ? 'Keep the cache for an hour, not five minutes'
          : 'Keep the cache for five minutes, not an hour',
      evidence:
        other === '1h'
          ? `${pauses} cost you the cache. That outweighs the higher price of writing to it.`
          : `You made only ${pauses}. Losing the cache in each costs less than the higher price of every write.`,
      assumes:
        other === '1h'
          ? 'This assumes that your pauses stay the same, and that you pay API prices.'
          : 'This assumes that your pauses stay the same, and that you pay API prices: on a plan, keep the hour. The client then no longer compacts an idle session.',
      how: `ctxtop setup cache-ttl${flags}`,
      savedUsd: usd,
      change: this.#changeOf(setting.settingsFor(other)),
    };
  }

  #coldResumes(pays: (saving: TotalSaving) => boolean): Found {
    const { usd, times, sessions } = this.#guard;
    const how = this.#tuning.guardCommand;
    if (!how || !pays(this.#guard)) return null;
    return {
      id: 'cold-resumes',
      title: 'Get a warning before a prompt goes to a cold cache',
      evidence: `${plural(times, 'prompt')} in ${sessions} sessions sent a large context to an expired cache, each for over ${formatDollars(this.#guardOver)}.`,
      assumes: `This assumes that you compact first each time, and that ${SAME_WORK}`,
      how,
      savedUsd: usd,
      change: null,
    };
  }
}
