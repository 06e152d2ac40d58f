import { zonesFor } from '../../../analysis/zones.ts';
import { SMALLEST_CAP } from '../../../harnesses/claude-code/auto-compact.ts';
import { newSessionLimits } from '../../../harnesses/claude-code/limits.ts';
import { chosenModel, withoutAlias } from '../../../harnesses/claude-code/model-names.ts';
import { ClientSettings } from '../../../harnesses/claude-code/settings.ts';
import { usableWindow } from '../../../harnesses/codex/catalogue.ts';
import { windowOf } from '../../../harnesses/gemini-cli/policy.ts';
import { resolveModel } from '../../../models/resolve.ts';
import { formatLimit } from '../../../text/format.ts';
import { type SetupChange, userSettingsPath } from './change.ts';

/** The client compacts this far below its auto-compact window. */
const MARGIN_TOKENS = 33_000;

export const autoCompactChange: SetupChange = {
  id: 'auto-compact',
  isUsual: false,
  draft(draft, { environment, preferences }) {
    const file = userSettingsPath(environment);
    const settings = (changed = {}) =>
      new ClientSettings([{ ...draft.fieldsOf(file), ...changed }], environment.variables);
    const asked = chosenModel(settings()) || 'default';
    const model = withoutAlias(asked, settings());
    const limitsWith = (changed = {}) => newSessionLimits(asked, preferences(model).window, settings(changed));
    const { dumbFrom } = zonesFor(limitsWith().modelWindow, preferences(model));
    const window = Math.max(SMALLEST_CAP, dumbFrom + MARGIN_TOKENS);
    const place = { file, keys: ['autoCompactWindow'] };
    const [now, then] = [limitsWith().compactAt, limitsWith({ autoCompactWindow: window }).compactAt];
    const hasEffect = then !== null && then <= window - MARGIN_TOKENS;
    // One that the user has set to compact sooner stays.
    if (hasEffect && ((now ?? Infinity) > then || draft.ownStep(place))) draft.set(this.id, place, String(window));

    const [{ compactAt }, { name }] = [limitsWith(), resolveModel(model)];
    const dumbIn = (own: number) => zonesFor(own, preferences(null)).dumbFrom;
    draft.notes.push(
      hasEffect && compactAt !== null
        ? `With this, Claude Code compacts at ${formatLimit(compactAt)} on ${name}, whose dumb zone starts at ${formatLimit(dumbFrom)}. It holds for every model; a project's own settings beat it.`
        : `autoCompactWindow would have no effect on ${name} while auto-compact is off, or a variable or modelSettings sets another window.`,
      `For Codex, put model_auto_compact_token_limit = ${dumbIn(usableWindow(null))} at the top of its config.toml.`,
      `For Gemini CLI, set model.compressionThreshold to ${(dumbIn(windowOf(null)) / windowOf(null)).toFixed(2)} in its settings.json.`,
    );
  },
};
