import type { ActionId } from '../../../analysis/insights/insights.ts';
import { memoize } from '../../../collections/memoize.ts';
import type { Fields } from '../../../text/json-values.ts';
import { insightsFor } from '../../insights/run.ts';
import type { Prepared } from '../../shared/options.ts';
import type { ChangeOptions, SetupChange } from './change.ts';

const IDS: ActionId[] = ['cache-ttl', 'unused-skills', 'unused-agents', 'unused-mcp', 'unused-plugins'];

/** Several changes in one run rest on one reading. */
const insightsOf = memoize((invocation: Prepared) =>
  memoize((options: ChangeOptions) => insightsFor(invocation, options)),
);

/** The changes that `insights` works out from the user's sessions. */
export const RECOMMENDED_CHANGES = IDS.map(
  (id): SetupChange => ({
    id,
    isUsual: false,
    async draft(draft, invocation, options) {
      const action = (await insightsOf(invocation)(options)).actions.find((own) => own.id === id && !own.project);
      if (action?.change) draft.merge(id, action.change.file, action.change.settings as Fields);
      draft.notes.push(action ? `${action.evidence} ${action.assumes}` : `Your sessions give no ground for ${id}.`);
    },
  }),
);
