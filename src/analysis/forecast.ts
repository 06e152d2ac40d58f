import type { LoggedRequest, Request } from '../session/request.ts';

/** The last request before the present turn, or the nearest one that can be compared with the present window. */
export function turnBaseline(request: Request): Request {
  let at = request;
  while (at.previous && at.turn === request.turn && at.follows !== 'compaction') at = at.previous;
  return at;
}

/** Mean growth of the recent turns. A turn under way counts only once it has outgrown the others. */
export function growthPerTurn({ turnGrowth, earlierGrowth, outcome }: LoggedRequest): number | null {
  const rate = Math.round(
    Math.max(meanOf([turnGrowth, ...earlierGrowth]), outcome === 'endsTurn' ? 0 : meanOf(earlierGrowth)),
  );
  return rate > 0 ? rate : null;
}

function meanOf(growth: readonly (number | null)[]): number {
  const known = growth.filter((tokens) => tokens !== null);
  return known.reduce((sum, tokens) => sum + tokens, 0) / (known.length || 1);
}
