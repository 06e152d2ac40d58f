import { memoize } from '../../collections/memoize.ts';
import type { Disturbance } from '../../session/events.ts';
import type { Request } from '../../session/request.ts';
import type { ContextOverview } from '../context.ts';
import { type BreakPoint, breakPointOf } from './break-point.ts';
import { CAUSES, type Miss, missesOf } from './misses.ts';

export type Suspect = Disturbance | 'provider';

/** A miss with what only the items can tell. */
export interface LocatedMiss extends Miss {
  request: Request;
  brokeAt: BreakPoint;
  /** Empty where the cause is proven. */
  suspects: Suspect[];
}

/** Each went with misses at least twenty times as often as chance: `npm run suspects` measures that. */
export const DISTURBANCES: Record<Disturbance, string> = {
  'tool-search': 'a tool search',
  interruption: 'an interruption',
  'editor-context': 'context from the editor',
};

export const disturbancesBefore = ({ added }: Request): Disturbance[] => [
  ...new Set(added.flatMap(({ disturbance }) => disturbance ?? [])),
];

function detailOf(suspects: readonly Suspect[]): string {
  if (suspects.includes('provider')) return "the provider's: a one-off, and the next request hit";
  return `just after ${suspects.map((suspect) => DISTURBANCES[suspect as Disturbance]).join(' and ')}`;
}

export const locatedMisses = memoize((context: ContextOverview): LocatedMiss[] => {
  const { requests, inputs } = context;
  const misses = missesOf(context);
  const missed = new Set(misses.map(({ request }) => request.index));
  const isOneOff = (request: Request) =>
    !missed.has(request.index - 1) &&
    !missed.has(request.index + 1) &&
    requests[request.index + 1]?.previous === request &&
    requests[request.index + 1]?.follows === null;
  const suspectsOf = (request: Request): Suspect[] =>
    inputs.policy.cache(request.model).hasOneOffMisses && isOneOff(request)
      ? ['provider']
      : disturbancesBefore(request);
  return misses.map((miss) => {
    const request = requests[miss.request.index] as Request;
    const suspects = miss.cause === 'unexplained' ? suspectsOf(request) : [];
    const detail = suspects.length ? detailOf(suspects) : miss.detail;
    return { ...miss, request, detail, suspects, brokeAt: breakPointOf(request, requests[0] as Request) };
  });
});

export const locatedByRequest = memoize(
  (context: ContextOverview) => new Map(locatedMisses(context).map((miss) => [miss.request, miss])),
);

export function remedyOf({ cause, suspects }: LocatedMiss): string {
  if (suspects.includes('provider')) return 'There is nothing to fix on your side.';
  return suspects.length ? 'That often goes with a miss, but nothing proves it here.' : CAUSES[cause].remedy;
}
