import { userSettingsPath } from '../../../harnesses/claude-code/settings.ts';
import { localSettingsPath, usualModel, windowForCompactingAt } from '../../../harnesses/claude-code/tuning.ts';
import { resolveModel } from '../../../models/resolve.ts';
import { formatLimit } from '../../../text/format.ts';
import type { SetupChange } from './change.ts';

export const autoCompactChange: SetupChange = {
  id: 'auto-compact',
  isUsual: false,
  draft(draft, { environment, preferences, harnesses }, { at, here = false }) {
    const user = userSettingsPath(environment);
    const file = here ? localSettingsPath(environment) : user;
    const usual = () =>
      usualModel(
        [...new Set([file, user])].map((path) => draft.fieldsOf(path)),
        environment,
        preferences,
      );
    const { model, dumbFrom, compactAt: now, obeys } = usual();
    const window = windowForCompactingAt(at ?? dumbFrom);
    const place = { file, keys: ['autoCompactWindow'] };
    // One that the user has set to compact sooner stays, unless they name a size.
    const isWanted = at !== undefined || windowForCompactingAt(now ?? Infinity) > window || draft.ownStep(place);
    if (obeys(window) && isWanted) draft.set(this.id, place, String(window));

    const [{ compactAt }, { name }] = [usual(), resolveModel(model)];
    const others = harnesses.flatMap((harness) => {
      const {
        file: own,
        compaction,
        compactingAt,
      } = harness.tuning({ environment, preferences, isHereOnly: false, now: Date.now() });
      return own || !compaction ? [] : compactingAt(at ?? compaction.dumbFrom).how;
    });
    draft.notes.push(
      obeys(window) && compactAt !== null
        ? `With this, Claude Code compacts at ${formatLimit(compactAt)} on ${name}, whose dumb zone starts at ${formatLimit(dumbFrom)}. It holds for every model${here ? ' in this project' : "; a project's own settings beat it"}.`
        : `autoCompactWindow would have no effect on ${name} while auto-compact is off, or a variable or modelSettings sets another window.`,
      ...others,
    );
  },
};
