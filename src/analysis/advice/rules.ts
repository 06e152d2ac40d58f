import { formatDollars, formatLimit, formatRough, formatTokens, plural } from '../../text/format.ts';
import { CAUSES, isPlain, missCost, missesOf } from '../cache/misses.ts';
import type { CacheStatus } from '../cache/status.ts';
import { type CompactionSizes, type PricedOptions, WORTH_FREEING } from '../cost/options.ts';
import type { Gauge } from '../gauge.ts';

export type AdviceId =
  'compact-before-expiry' | 'cold-resume' | 'auto-compact-soon' | 'compact-dumb-zone' | 'repeated-misses';

/** A gauge with the clock and the prices applied. */
export interface Situation {
  context: Gauge;
  now: number;
  /** It ended long ago, so there is nothing to advise. */
  isOver: boolean;
  cache: CacheStatus;
  compaction: CompactionSizes;
  options: PricedOptions | null;
}

export interface Advice {
  id: AdviceId;
  severity: 'info' | 'warning' | 'urgent';
  /** For a status line or a narrow pane. */
  brief: string;
  message: string;
  command: string | null;
}

/** What only the window's items can tell. */
interface Particulars {
  /** 0 unless it is large. */
  deadTokens: number;
  compactCommand: string;
  missPattern: string | null;
}

/** Figures alone decide which advice is due. Putting it into words takes the items too. */
export interface Verdict extends Pick<Advice, 'id' | 'severity' | 'brief'> {
  explain(particulars: Particulars): Pick<Advice, 'message' | 'command'>;
}

type Rule = (situation: Situation) => Verdict | false | null;

const SOON_TURNS = 2;
const SOON_SHARE = 0.9;
export const RECENT_REQUESTS = 20;
const REPEATED_MISSES = 3;

/** Nobody can compact until the agent's turn is over. A cold cache shows that it was abandoned. */
function isMidTurn({ context: { moment }, cache }: Situation): boolean {
  const isUnderWay =
    moment.sendingSince !== null ||
    (moment.change === null && !moment.isInterrupted && moment.request?.outcome === 'callsTools');
  return isUnderWay && cache.state !== 'cold';
}

function compactAdvice(
  situation: Situation,
  { message, ...verdict }: Omit<Verdict, 'explain'> & { message(gain: string): string },
): Verdict {
  const mustWait = isMidTurn(situation);
  return {
    ...verdict,
    ...(mustWait && { severity: 'info', brief: 'compact after this turn' }),
    explain: ({ deadTokens, compactCommand }) => ({
      message: (mustWait ? 'Once this turn ends: ' : '') + message(gainOf(situation, deadTokens)),
      command: compactCommand,
    }),
  };
}

function gainOf({ compaction, options }: Situation, dead: number): string {
  const frees = `Compacting frees about ${formatRough(compaction.freedTokens)}${dead ? ` (${formatRough(dead)} is dead weight)` : ''}`;
  if (!options) return `${frees}.`;
  const payoff =
    options.repaidAfter === null
      ? ''
      : options.repaidAfter
        ? `, which pays off in ${plural(options.repaidAfter, 'request')}`
        : ', less than continuing';
  return `${frees} for ${formatDollars(options.compact.firstUsd)}${payoff}.`;
}

function isIdleCompactionDue(situation: Situation): boolean {
  const { context, cache } = situation;
  const from = context.inputs.policy.idleCompactsFrom?.(context.moment.evidence.setup, cache.ttlSeconds) ?? Infinity;
  return cache.state === 'expiring' && context.nextTokens >= from && !isMidTurn(situation);
}

const beforeExpiry: Rule = (situation) => {
  const { context, cache, options } = situation;
  if (cache.state !== 'expiring' || (options && options.compactThenResumeUsd >= options.resumeCold.firstUsd))
    return null;
  const id = 'compact-before-expiry';
  const stake = options
    ? `about ${formatDollars(options.compactThenResumeUsd)} in all, against ${formatDollars(options.resumeCold.firstUsd)} to resume cold`
    : `resuming cold sends all ${formatTokens(context.nextTokens)} again`;
  if (isIdleCompactionDue(situation)) {
    const message = () =>
      `The client is due to compact this idle session before its cache expires, if the machine stays awake. Do it yourself to choose what is kept: ${stake}.`;
    return compactAdvice(situation, { id, severity: 'info', brief: 'idle compaction is due', message });
  }
  return compactAdvice(situation, {
    id,
    severity: cache.missRisk ? 'warning' : 'urgent',
    brief: 'compact before a break',
    message: () =>
      `Taking a break? Compact ${cache.missRisk ? 'while the cache may still be warm' : 'before the cache expires'}: ${stake}.`,
  });
};

const coldResume: Rule = ({ context, cache, compaction, options }) => {
  if (cache.state !== 'cold') return null;
  const { clear } = context.inputs.policy.commands;
  const why = cache.invalidation
    ? `The cache is cold (${cache.invalidation})`
    : `The cache is ${cache.isConfirmed ? '' : 'likely '}cold`;
  const resend = `${why}: the next request sends all ${formatTokens(context.nextTokens)} again`;
  const isCompactingCheaper = !options || options.compact.firstUsd < options.resumeCold.firstUsd;
  return {
    id: 'cold-resume',
    severity: 'warning',
    brief: `cold: ${clear} for a new task`,
    explain: ({ compactCommand }) => ({
      message: options
        ? `${resend} for ${formatDollars(options.resumeCold.firstUsd)}. For a new task, ${clear} costs ${formatDollars(options.startAfresh.firstUsd)}; compacting first costs ${formatDollars(options.compact.firstUsd)}.`
        : `${resend}. For a new task, use ${clear}; otherwise compacting frees about ${formatRough(compaction.freedTokens)}.`,
      command: isCompactingCheaper ? compactCommand : clear,
    }),
  };
};

const autoCompactSoon: Rule = (situation) => {
  const { compactAt, window, nextTokens, turnsToCompact } = situation.context;
  const limit = compactAt ?? window;
  const isSoon =
    nextTokens >= limit * SOON_SHARE || (nextTokens >= limit / 2 && (turnsToCompact ?? Infinity) <= SOON_TURNS);
  const event = compactAt === null ? 'The window is full' : 'Auto-compact starts';
  return (
    isSoon &&
    compactAdvice(situation, {
      id: 'auto-compact-soon',
      severity: 'warning',
      brief: compactAt === null ? 'window nearly full' : 'auto-compact is near',
      message: (gain) =>
        `${event} at ${formatLimit(limit)}, ${nextTokens < limit ? `${formatTokens(limit - nextTokens)} from now` : 'which is now'}. Compact at a pause of your own choosing. ${gain}`,
    })
  );
};

const dumbZone: Rule = (situation) => {
  const { zone, nextTokens, dumbFrom } = situation.context;
  return (
    zone === 'dumb' &&
    compactAdvice(situation, {
      id: 'compact-dumb-zone',
      severity: 'warning',
      brief: 'time to compact',
      message: (gain) =>
        `The next request, ${formatTokens(nextTokens)}, is in the dumb zone (from ${formatLimit(dumbFrom)}). ${gain}${isIdleCompactionDue(situation) ? ' Left idle, the client is due to compact by itself.' : ''}`,
    })
  );
};

const repeatedMisses: Rule = ({ context }) => {
  const { moment, inputs } = context;
  const count = moment.latest ? moment.latest.index + 1 : 0;
  const recent = missesOf(context).filter((miss) => miss.request.index >= count - RECENT_REQUESTS);
  if (recent.length < REPEATED_MISSES || inputs.policy.cache(moment.latest?.model ?? '').missesByItself) return null;
  const countOf = (cause: string) => recent.filter((miss) => miss.cause === cause).length;
  const { cause } = recent.reduce((most, miss) => (countOf(miss.cause) >= countOf(most.cause) ? miss : most));
  const usd = missCost(recent);
  const cost =
    usd === null
      ? `${formatTokens(recent.reduce((sum, miss) => sum + miss.lostTokens, 0))} tokens`
      : formatDollars(usd);
  const remedy =
    cause === 'unexplained'
      ? 'If you use a gateway or proxy, check that it keeps requests on one cache.'
      : CAUSES[cause].remedy;
  return {
    id: 'repeated-misses',
    severity: 'warning',
    brief: `${recent.length} recent cache misses`,
    explain: ({ missPattern }) => ({
      message: `${recent.length} of the last ${Math.min(RECENT_REQUESTS, count)} requests missed the cache, costing ${cost} (${CAUSES[cause].name}: ${countOf(cause)}). ${missPattern && !isPlain(cause) ? `${missPattern} ` : ''}${remedy}`,
      command: null,
    }),
  };
};

const SEVERITIES = ['urgent', 'warning', 'info'];

/** The most pressing first. */
export function verdictsOn(situation: Situation): Verdict[] {
  if (situation.isOver) return [];
  const isWorthCompacting = situation.compaction.freedTokens >= WORTH_FREEING;
  return [...(isWorthCompacting ? [beforeExpiry, coldResume, autoCompactSoon, dumbZone] : []), repeatedMisses]
    .flatMap((rule) => rule(situation) || [])
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
