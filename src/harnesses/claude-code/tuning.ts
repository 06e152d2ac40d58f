import { join } from 'node:path';
import type { Preferences } from '../../analysis/preferences.ts';
import { zonesFor } from '../../analysis/zones.ts';
import { once } from '../../collections/memoize.ts';
import { ConfigFiles } from '../../config/config-files.ts';
import type { Tuning, TuningRequest } from '../../config/tuning.ts';
import type { Environment } from '../../platform/environment.ts';
import { readFieldsIfAny, statIfAny } from '../../platform/files.ts';
import { checkoutOf, mainCheckoutOf } from '../../platform/repository.ts';
import { formatLimit } from '../../text/format.ts';
import { countOf, type Fields, isFields } from '../../text/json-values.ts';
import { SMALLEST_CAP } from './auto-compact.ts';
import { claudeCodeConfig } from './config/index.ts';
import { openProject } from './config/project.ts';
import { switchesIn } from './config/switches.ts';
import { newSessionLimits } from './limits.ts';
import { chosenModel, withoutAlias } from './model-names.ts';
import { otherGuard } from './other-guard.ts';
import { configFolder } from './paths.ts';
import { ClientSettings, settingsFiles, userSettingsPath } from './settings.ts';

/** The client compacts this far below its auto-compact window. */
const MARGIN_TOKENS = 33_000;
const USUAL_KEPT_DAYS = 30;

export const windowForCompactingAt = (tokens: number): number => Math.max(SMALLEST_CAP, tokens + MARGIN_TOKENS);

/** Where the usual model's dumb zone starts, and where it would compact with these settings laid over the others. */
export function usualModel(layers: readonly Fields[], { variables }: Environment, preferences: Preferences) {
  const settingsWith = (changed: Fields = {}) => new ClientSettings([changed, ...layers], variables);
  const asked = chosenModel(settingsWith()) || 'default';
  const model = withoutAlias(asked, settingsWith());
  const limitsWith = (changed?: Fields) => newSessionLimits(asked, preferences(model).window, settingsWith(changed));
  const { dumbFrom } = zonesFor(limitsWith().modelWindow, preferences(model));
  const obeys = (window: number) =>
    (limitsWith({ autoCompactWindow: window }).compactAt ?? Infinity) <= window - MARGIN_TOKENS;
  return { model, dumbFrom, compactAt: limitsWith().compactAt, obeys };
}

/** The user's own settings for a project, which hold in all its worktrees and are not checked in. */
export const localSettingsPath = ({ cwd, home }: Environment): string =>
  join(mainCheckoutOf(checkoutOf(cwd, home) ?? cwd), '.claude', 'settings.local.json');

export function tuning({ environment, preferences, isHereOnly, now }: TuningRequest): Tuning {
  // A change for all projects must not rest on the settings of the one that ctxtop was started in.
  const place = { ...environment, cwd: isHereOnly ? environment.cwd : configFolder(environment) };
  const layersIn = (folder: string | null) =>
    settingsFiles(environment, folder)
      .map(({ path }) => readFieldsIfAny(path))
      .filter(isFields);
  const settings = new ClientSettings(layersIn(isHereOnly ? environment.cwd : null), environment.variables);
  const { dumbFrom, compactAt, obeys } = usualModel(settings.layers, environment, preferences);
  const files = new ConfigFiles(place);
  const entriesWith = (tried: Fields) =>
    claudeCodeConfig.resolve(files, {
      settings: tried,
      lastSetup: () => null,
      windowFor: (model) => preferences(model).window,
    }).entries;
  const entries = once(() => entriesWith({}));
  const isTierFixed =
    settings.isOn('FORCE_PROMPT_CACHING_5M') || settings.variable('CLAUDE_CODE_PROMPT_CACHE_TTL') !== '';
  const hasGuard = statIfAny(join(configFolder(environment), 'skills', 'ctxtop')) || otherGuard(environment);
  return {
    file: isHereOnly ? localSettingsPath(environment) : userSettingsPath(environment),
    compaction: obeys(windowForCompactingAt(dumbFrom))
      ? { dumbFrom, compactAt, smallest: SMALLEST_CAP - MARGIN_TOKENS }
      : null,
    compactingAt: (tokens) => ({
      how: `ctxtop setup auto-compact${isHereOnly ? ' --here' : ''}${tokens === dumbFrom ? '' : ` --at ${formatLimit(tokens)}`}`,
      settings: { autoCompactWindow: windowForCompactingAt(tokens) },
    }),
    tier: isTierFixed
      ? undefined
      : { chosen: settings.get('promptCacheTtl'), settingsFor: (tier) => ({ promptCacheTtl: tier }) },
    guardCommand: hasGuard ? undefined : 'ctxtop setup plugin',
    switches: () => switchesIn(openProject(files), entries(), isHereOnly, now),
    regainedWith(tried) {
      const bare = new Map(
        entries().flatMap(({ path, listing, tokens }) => (listing === 'name-only' ? [[path, tokens ?? 0]] : [])),
      );
      return (bare.size ? entriesWith(tried) : [])
        .filter(({ path, listing }) => listing === 'described' && bare.has(path))
        .map(({ name, path, tokens }) => ({ name, tokens: (tokens ?? 0) - (bare.get(path) ?? 0) }));
    },
    instructionFile: 'CLAUDE.md',
    keptDays: countOf(settings.get('cleanupPeriodDays')) || USUAL_KEPT_DAYS,
  };
}
