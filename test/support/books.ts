import { expect } from 'vitest';
import { ctxtop } from './run.ts';

/** The report on the session at `path`, after a check that the other commands bill a home with only that session alike. */
export function audited(home, path) {
  const [report, { totals }, { sessions }] = [['report', path], ['history'], ['sessions']].map(
    (args) => ctxtop([...args, '--json'], { home }).json,
  );
  const usd = report.subagents.reduce((sum, agent) => sum + agent.costUsd, report.session.costUsd);
  expect(totals.costUsd).toBeCloseTo(usd, 4);
  expect(sessions[0].costUsd).toBeCloseTo(usd, 4);
  expect(totals.unpricedRequests).toBe(report.session.unpricedRequests);
  expect(totals.requests).toBe(report.subagents.reduce((sum, agent) => sum + agent.requests, report.requests.length));
  return { ...report, totals };
}
