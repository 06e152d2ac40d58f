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
  ['shop', 'Fix the checkout bug', CLAUDE, 'claude-opus-5-6', 0, 0.2],
  ['api', 'Move rate limits into the gateway', CLAUDE, 'claude-sonnet-5-6', 86_400, 3],
  ['infra', 'Why does the nightly backup stall?', CLAUDE, 'claude-opus-5-6', 163_900, 57],
  ['shop', 'Upgrade the test runner', CODEX, 'gpt-6.3-astra', 61_200, 7],
  ['docs', 'Rewrite the getting-started guide', CLAUDE, 'claude-sonnet-5-6', 44_800, 26],
  ['mobile', 'Offline queue for order drafts', CODEX, 'gpt-6.2-sol', 148_500, 18],
  ['api', 'Paginate the invoices endpoint', CLAUDE, 'claude-opus-5-6', 312_700, 190],
  ['data', 'Backfill the currency column', CLAUDE, 'claude-fable-5-2', 121_600, 1130],
  ['shop', 'Coupon stacking rules', CLAUDE, 'claude-opus-5-6', 254_100, 1500],
  ['infra', 'Rotate the staging certificates', CODEX, 'gpt-6.3-astra', 33_000, 2900],
  ['mobile', 'Crash on cold start', CLAUDE, 'claude-opus-5-6', 178_300, 4400],
] as const;

/** Made-up neighbours of the demo's session. */
export function demoSessions(now: number, ownTokens = 0) {
  const rows = SESSIONS.map(([project, title, agent, model, size, minutesAgo], index): SessionRow => {
    const tokens = size || ownTokens;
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
    const [id, cwd] = [`demo-${index}`, `/demo/${project}`];
    return { id, key: id, harness: agent.harness, cwd, title: () => title, startedAt: lastActive, lastActive, figures };
  });
  return {
    rows,
    running: new Map(rows.slice(0, 3).map(({ id }, index) => [id, { isBusy: index === 0 }])),
    unreadable: 0,
    waiting: 0,
  };
}
