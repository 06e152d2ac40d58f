// How often a request misses the cache for no proven reason, by what came just before it.
//   npm run suspects -- FOLDER...
import { disturbancesBefore } from '../src/analysis/cache/located-misses.ts';
import { lossOf } from '../src/analysis/cache/misses.ts';
import type { Item } from '../src/session/events.ts';
import { sessionsIn } from './sessions-in.ts';

/** Events that were tried, and are not named as suspects. */
const OTHERS: Record<string, (item: Item) => unknown> = {
  prompt: (item) => item.opensTurn,
  'skill or command': (item) => item.uses?.startsWith('skill:'),
  'hook context': (item) => item.category === 'hooks',
  resume: (item) => item.label === 'Hook SessionStart:resume' || item.label.startsWith('Continue from where'),
};

const counts = new Map<string, { requests: number; misses: number; sessions: Set<string> }>();
const seen = new Set<number>();
for (const { session, harness } of sessionsIn('suspects')) {
  for (const request of session.requests) {
    const { previous, follows, fingerprint, added, index } = request;
    if (!previous || follows === 'compaction' || follows === 'clearing' || seen.has(fingerprint)) continue;
    seen.add(fingerprint);
    const loss = lossOf(request, session.requests[index - 1] ?? request, harness.cacheRules);
    if (loss && loss.cause !== 'unexplained') continue;
    const others = Object.entries(OTHERS).flatMap(([name, holds]) => (added.some(holds) ? name : []));
    for (const event of ['any request', ...disturbancesBefore(request), ...others]) {
      const key = `${harness.id}: ${event}`;
      const count = counts.get(key) ?? { requests: 0, misses: 0, sessions: new Set() };
      counts.set(key, count);
      count.requests++;
      count.misses += Number(loss !== null);
      if (loss) count.sessions.add(session.id);
    }
  }
}
for (const [key, { requests, misses, sessions }] of [...counts].sort())
  console.log(`${key}: ${misses} of ${requests} missed, in ${sessions.size} sessions`);
