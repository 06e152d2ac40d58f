import { ENDED } from '../analysis/activity.ts';
import { cacheClock } from '../analysis/cache/status.ts';
import { zoneAt, zonesFor } from '../analysis/zones.ts';
import type { SessionRow } from '../catalogue/session-rows.ts';

const CLAUDE = {
  harness: { id: 'claude-code', name: 'Claude Code' },
  window: 400_000,
  modelWindow: 1_000_000,
  idleRisk: undefined,
};
const CODEX = {
  harness: { id: 'codex', name: 'Codex' },
  window: 258_400,
  modelWindow: 258_400,
  idleRisk: { from: 300, medium: 600, high: 1800 },
};

const SESSIONS = [
  ['shop', 'Upgrade the test runner', CODEX, 'gpt-6.3-astra', 61_200, 17],
  ['docs', 'Rewrite the getting-started guide', CLAUDE, 'claude-sonnet-5-6', 44_800, 26],
  ['mobile', 'Offline queue for order drafts', CODEX, 'gpt-6.2-sol', 148_500, 48],
  ['api', 'Paginate the invoices endpoint', CLAUDE, 'claude-opus-5-6', 312_700, 190],
  ['data', 'Backfill the currency column', CLAUDE, 'claude-fable-5-2', 121_600, 1130],
  ['shop', 'Coupon stacking rules', CLAUDE, 'claude-opus-5-6', 254_100, 1500],
  ['infra', 'Rotate the staging certificates', CODEX, 'gpt-6.3-astra', 33_000, 2900],
  ['mobile', 'Crash on cold start', CLAUDE, 'claude-opus-5-6', 178_300, 4400],
] as const;

/** Made-up sessions that have ended. */
export const endedSessions = (now: number): SessionRow[] =>
  SESSIONS.map(([name, title, agent, model, tokens, minutesAgo], index): SessionRow => {
    const lastActive = now - minutesAgo * 60_000;
    const zones = zonesFor(agent.modelWindow, {});
    const figures = {
      ...zones,
      model,
      tokens,
      window: agent.window,
      zone: zoneAt(tokens, zones),
      isMeasured: true,
      isAssumed: false,
      cacheAt: (time: number) => cacheClock({ ttlSeconds: 3600, renewedAt: lastActive }, agent, time),
      bill: () => ({ usd: tokens / 40_000, unpricedRequests: 0 }),
    };
    const [id, cwd] = [`demo-${index}`, `/demo/${name}`];
    const place = { cwd, project: cwd, branch: 'main' };
    return {
      id,
      key: id,
      harness: agent.harness,
      ...place,
      activity: ENDED,
      title: () => title,
      startedAt: lastActive,
      lastActive,
      figures,
    };
  });
