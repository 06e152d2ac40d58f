import { type Count, chooseModel, estimateFor, type Resolver } from '../../../config/resolver.ts';
import { resolveModel } from '../../../models/resolve.ts';
import { digestOf } from '../../../text/digest.ts';
import { newSessionLimits } from '../limits.ts';
import { chosenModel, withoutAlias } from '../model-names.ts';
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
    const opened = openProject(files, choice.settings);
    const { settings } = opened;
    const [asked, modelSource] = chooseModel(choice, chosenModel(settings), 'default');
    const model = withoutAlias(asked, settings);
    const { modelWindow } = newSessionLimits(asked, choice.windowFor?.(model), settings);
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
