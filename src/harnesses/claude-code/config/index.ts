import { type Count, chooseModel, estimateFor, type Resolver } from '../../../config/resolver.ts';
import { resolveModel } from '../../../models/resolve.ts';
import { MODELS } from '../../../models/table.ts';
import { NO_SETUP } from '../../../session/window-proof.ts';
import { digestOf } from '../../../text/digest.ts';
import { textOf } from '../../../text/json-values.ts';
import { LONG_WINDOW, limitsFor } from '../limits.ts';
import type { ClientSettings } from '../settings.ts';
import { SINCE } from '../versions.ts';
import { agentEntries } from './agents.ts';
import { effectOf } from './effects.ts';
import { FIXES } from './fixes.ts';
import { hookEntries } from './hooks.ts';
import { listingBudget } from './listing-budget.ts';
import { mcpEntries, whyNotDeferred } from './mcp.ts';
import { memoryEntries } from './memory.ts';
import { outputStyleEntries } from './output-styles.ts';
import { enabledPlugins } from './plugins.ts';
import { openProject } from './project.ts';
import { skillEntries } from './skills.ts';

const FAMILIES: Record<string, string> = { default: 'opus', best: 'fable', opusplan: 'sonnet' };

/** `sonnet` means the newest Sonnet, unless a variable pins it. */
function withoutAlias(asked: string, settings: ClientSettings): string {
  const name = asked.replace(/\[1m\]$/i, '');
  const family = Object.hasOwn(FAMILIES, name.toLowerCase()) ? FAMILIES[name.toLowerCase()] : name.toLowerCase();
  const newest = /^[a-z]+$/.test(family ?? '') && MODELS.find(({ id }) => id.startsWith(`claude-${family}-`));
  return newest ? settings.variable(`ANTHROPIC_DEFAULT_${family?.toUpperCase()}_MODEL`) || newest.id : name;
}

const counterFor = (model: string): Count => estimateFor(resolveModel(model).tokenizer);

export const claudeCodeConfig: Resolver = {
  resolve(files, choice) {
    const opened = openProject(files);
    const { settings } = opened;
    const [asked, modelSource] = chooseModel(
      choice,
      settings.variable('ANTHROPIC_MODEL') || textOf(settings.get('model')),
      'default',
    );
    const model = withoutAlias(asked, settings);
    const recordedModelWindow =
      /\[1m\]$/i.test(asked) && !settings.isOn('CLAUDE_CODE_DISABLE_1M_CONTEXT') ? LONG_WINDOW : null;
    const setup = { ...NO_SETUP, model, recordedModelWindow, clientVersion: SINCE.cappedWindow };
    const { modelWindow } = limitsFor({ setup, modelPeak: 0, setupPeak: 0 }, choice.windowFor?.(model), settings, null);
    const project = { ...opened, count: counterFor(model) };
    const plugins = enabledPlugins(project);
    const skills = skillEntries(project, plugins, listingBudget(model, modelWindow, settings));
    const deniedTools = settings.joined('permissions', 'deny').filter((rule) => !rule.includes('('));
    return {
      model,
      modelSource,
      modelWindow,
      entries: [
        ...memoryEntries(project),
        ...skills.entries,
        ...agentEntries(project, plugins),
        ...mcpEntries(project, plugins),
        ...hookEntries(project, plugins),
        ...outputStyleEntries(project, plugins),
      ],
      fixes: FIXES,
      budgets: [skills.budget],
      reloadedByCompaction: ['memory', 'skill', 'agent'],
      switches: [
        {
          name: 'The list of denied tools',

          digest: digestOf(deniedTools.sort()),
        },
      ],
      effectOf: (kind, change, clientVersion) =>
        effectOf(kind, change, clientVersion, whyNotDeferred(settings) === null),
    };
  },
  unrecordedMemory: (files, model) =>
    memoryEntries({ ...openProject(files), count: counterFor(model) }, { readsAgentsFiles: false, withNested: false }),
};
