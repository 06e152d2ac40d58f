import type { Limit } from '../../analysis/plan-limits.ts';
import { isoTime } from '../../text/format.ts';

export const limitsJson = (limits: readonly Limit[]) =>
  limits.map(({ windowMinutes, usedPercent, resetsAt, seenAt, reachedAt }) => ({
    windowMinutes,
    usedPercent,
    resetsAt: isoTime(resetsAt),
    seenAt: isoTime(seenAt),
    reachedAt: isoTime(reachedAt),
  }));
