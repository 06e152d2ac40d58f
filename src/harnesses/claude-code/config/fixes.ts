import type { ResolvedConfig } from '../../../config/config.ts';

/** The remedies that name Claude Code's own settings. */
export const FIXES: ResolvedConfig['fixes'] = {
  'import-not-approved': 'Approve external imports when the client asks, or move the file into the project.',
  'skill-listing-overflow':
    'Remove or disable skills that you do not use, set disable-model-invocation on those that you call by hand, or raise skillListingBudgetFraction.',
  'agent-ignored': 'Give it a name without a colon, and a description, in its front matter.',
  'rule-uses-globs': 'Only "paths" scopes a rule: rename the key in the front matter.',
  'mcp-loaded-up-front':
    'Leave tool search on (ENABLE_TOOL_SEARCH) and remove alwaysLoad, or disable servers that you do not use.',
};
