import type { Environment } from '../../platform/environment.ts';
import type { ScanEvent } from '../../session/events.ts';
import type { Standing } from '../../session/log-state.ts';
import { countOf, type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { environmentOf } from '../accounts.ts';
import type { StatusInput } from '../harness.ts';
import { type ClientReport, reportFromStatusInput, saveReport } from './client-report.ts';
import { claudeCode } from './index.ts';
import { isModelSwitch, withoutLongSuffix } from './model-names.ts';
import { policies } from './policy.ts';
import { Reply } from './usage.ts';

function eventsAfter(standing: Standing, input: Fields, report: ClientReport, now: number): ScanEvent[] {
  const { evidence, latest, request, change } = standing;
  const events: ScanEvent[] = [];
  const model = isModelSwitch(report.model, evidence.setup.model)
    ? withoutLongSuffix(report.model)
    : evidence.setup.model;
  const clientVersion = report.clientVersion || evidence.setup.clientVersion;
  if (model !== evidence.setup.model || clientVersion !== evidence.setup.clientVersion)
    events.push({ type: 'setup', setup: { ...evidence.setup, model, clientVersion } });

  const usage = fieldsOf(fieldsOf(input.context_window).current_usage);
  const known = change === 'rewind' ? request : latest;
  if (!report.contextTokens || report.contextTokens === known?.contextTokens) return events;
  const id = 'status line';
  const facts = new Reply({ usage }).request({
    id,
    model: model ?? '',
    fingerprint: 0,
    sentAt: now,
    tariff: latest?.tariff ?? 0,
    change: null,
    settings: {},
  });
  const stated = { '5m': 300, '1h': 3600 }[textOf(fieldsOf(input.prompt_cache).ttl)];
  const ttlSeconds = facts.cachedTokens ? ((Number(stated) || latest?.ttlSeconds) ?? null) : null;
  const response = { answeredAt: now, outputTokens: countOf(usage.output_tokens), thinkingTokens: null, outcome: null };
  return [
    ...events,
    // Which request came before it is not known, so it cannot be judged a miss.
    {
      type: 'request',
      request: { ...facts, ttlSeconds, intactTokens: 0 },
    },
    { type: 'response', requestId: id, response },
  ];
}

/** The client's own figures are also left for the other views. */
export function readStatusInput(input: Fields, environment: Environment, now: number): StatusInput {
  const [id, key] = [textOf(input.session_id), textOf(input.transcript_path)];
  const report = reportFromStatusInput(input);
  if (id && report.modelWindow) saveReport(environment, id, report);
  const project = textOf(fieldsOf(input.workspace).project_dir);
  return {
    session: { harness: claudeCode, key },
    isUnsent: fieldsOf(input.context_window).current_usage === null,
    policyIn: (cwd) =>
      policies(environmentOf(claudeCode, environment, key))(
        { id, key, cwd: project || cwd },
        report.modelWindow ? report : undefined,
      ),
    eventsAfter: (standing) => eventsAfter(standing, input, report, now),
  };
}
