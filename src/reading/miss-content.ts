import { brokenStep } from '../analysis/cache/break-point.ts';
import { isPlain, lossOf } from '../analysis/cache/misses.ts';
import type { CacheRules } from '../analysis/policy.ts';
import type { ContentEvent, ScanEvent } from '../session/events.ts';
import { newLogState } from '../session/log-state.ts';
import type { LoggedRequest } from '../session/request.ts';
import { RequestLog } from '../session/request-log.ts';

/** A test for the content that it takes to locate the misses among these events, and to name their suspects. */
export function missContentTest(events: readonly ScanEvent[], rules: CacheRules): (content: ContentEvent) => boolean {
  const log = new RequestLog(newLogState(''), (request) => request);
  const following = new Map<LoggedRequest | null, ContentEvent[]>();
  for (const event of events) {
    log.apply(event);
    const { request } = log.state.head;
    if (event.type === 'content' && !following.get(request)?.push(event)) following.set(request, [event]);
  }
  const [needed, replies] = [new Set<ContentEvent>(), new Set<string | undefined>()];
  const needWhatWasAdded = ({ previous }: LoggedRequest) => {
    for (const content of following.get(previous) ?? []) needed.add(content);
    // A result takes its label from a call in the request before.
    for (const request of [previous, previous?.previous]) if (request) replies.add(request.id);
  };
  log.state.requests.forEach((request, index, all) => {
    const loss = lossOf(request, all[index - 1] ?? request, rules);
    const step = loss && brokenStep(request);
    if (loss && !isPlain(loss.cause)) needWhatWasAdded(request);
    if (step && step.follows !== 'compaction') needWhatWasAdded(step);
  });
  return (content) => needed.has(content) || replies.has(content.requestId);
}
