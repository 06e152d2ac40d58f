import type { Limit } from '../../analysis/plan-limits.ts';

const isoTime = (time: number | null) => (time === null ? null : new Date(time).toISOString());

export const limitsJson = (limits: readonly Limit[]) =>
  limits.map(({ windowMinutes, usedPercent, resetsAt, seenAt, reachedAt }) => ({
    windowMinutes,
    usedPercent,
    resetsAt: isoTime(resetsAt),
    seenAt: isoTime(seenAt),
    reachedAt: isoTime(reachedAt),
  }));
