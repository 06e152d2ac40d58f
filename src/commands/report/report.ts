import type { Overview } from '../../analysis/overview.ts';
import type { Limit } from '../../analysis/plan-limits.ts';
import type { LoadedSession } from '../../reading/loaded-session.ts';
import type { RelatedFiles } from '../../reading/related-files.ts';

/** All that a report is made from. */
export interface Report {
  loaded: LoadedSession;
  overview: Overview;
  related: RelatedFiles;
  limits: readonly Limit[];
  isRedacted?: boolean;
}

/** An id can be a file's name, so it goes too. */
export const placeIn = ({ loaded: { session, source }, isRedacted }: Report) =>
  isRedacted ? { id: '', path: '', cwd: null } : { id: session.id, path: source.key, cwd: session.cwd };
