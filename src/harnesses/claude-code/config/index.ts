import { type Count, chooseModel, estimateFor, type Resolver } from '../../../config/resolver.ts';
import { resolveModel } from '../../../models/resolve.ts';
import { NO_SETUP } from '../../../session/window-proof.ts';
import { digestOf } from '../../../text/digest.ts';
import { LONG_WINDOW, limitsFor } from '../limits.ts';
import { chosenModel, withoutAlias } from '../model-names.ts';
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

const counterFor = (model: string): Count => estimateFor(resolveModel(model).tokenizer);

export const claudeCodeConfig: Resolver = {
  resolve(files, choice) {
    const opened = openProject(files);
    const { settings } = opened;
    const [asked, modelSource] = chooseModel(choice, chosenModel(settings), 'default');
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
