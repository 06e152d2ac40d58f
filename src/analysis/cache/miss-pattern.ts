import { groupBy } from '../../collections/group-by.ts';
import { memoize } from '../../collections/memoize.ts';
import type { Disturbance } from '../../session/events.ts';
import type { ContextOverview } from '../context.ts';
import { DISTURBANCES, disturbancesBefore, type LocatedMiss, locatedMisses } from './located-misses.ts';
import { isPlain } from './misses.ts';

const FEWEST_MISSES = 3;
const SHARED_BY = 0.75;

/** The value that most of them have, if nearly all do. */
function sharedValue<Value>(misses: readonly LocatedMiss[], valuesOf: (miss: LocatedMiss) => readonly Value[]) {
  const groups = groupBy(
    misses.flatMap((miss) => [...new Set(valuesOf(miss))]),
    (value) => value,
  );
  const [value, sharers = []] = groups.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const count = sharers.length;
  return count >= Math.max(FEWEST_MISSES, misses.length * SHARED_BY) ? { value: value as Value, count } : null;
}

const hooksOf = ({ request }: LocatedMiss) =>
  request.added.flatMap(({ category, label }) => (category === 'hooks' ? label : []));

/** What the misses with no plain cause have in common, in a sentence. It is an observation, and proves nothing. */
export const missPatternOf = memoize((context: ContextOverview): string | null => {
  const misses = locatedMisses(context).filter(
    ({ cause, suspects }) => !isPlain(cause) && !suspects.includes('provider'),
  );
  const sharing = <Value>(valuesOf: (miss: LocatedMiss) => readonly Value[], words: (value: Value) => string) => {
    const shared = sharedValue(misses, valuesOf);
    return shared ? [`${shared.count === misses.length ? 'all' : shared.count} ${words(shared.value)}`] : [];
  };
  const facts = [
    ...sharing(
      ({ request }) => (request.prompt === null ? [] : [true]),
      () => 'came with a new prompt',
    ),
    ...sharing<Disturbance>(
      ({ request }) => disturbancesBefore(request),
      (disturbance) => `came just after ${DISTURBANCES[disturbance]}`,
    ),
    ...sharing(hooksOf, (hook) => `came just after text from ${hook.replace(/^Hook (?=[A-Z])/, 'the hook ')}`),
    ...sharing(
      ({ brokeAt }) => [brokeAt.label],
      (label) => `broke at "${label}"`,
    ),
  ];
  return facts.length
    ? `Of the ${misses.length} misses that no pause, setting or upgrade explains, ${facts.join('; ')}.`
    : null;
});
