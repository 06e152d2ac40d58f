import { basename } from 'node:path';
import type { Insights } from '../../analysis/insights/insights.ts';
import { plural } from '../../text/format.ts';

/** Files and commands are numbered. The names of tools, servers, skills and hooks stay. */
export function redactInsights(insights: Insights): Insights {
  const counts = { file: 0, command: 0 };
  const heaviest = insights.heaviest.map((heavy) =>
    heavy.kind === 'file' || heavy.kind === 'command'
      ? { ...heavy, label: `${heavy.kind} ${++counts[heavy.kind]}` }
      : heavy,
  );
  const actions = insights.actions.map((action) => {
    if (action.id !== 'heavy-output')
      return {
        ...action,
        project: undefined,
        how: action.how.replace(/^cd .* && (?=ctxtop)/, ''),
        change: action.change && { ...action.change, file: basename(action.change.file) },
      };
    const evidence = `${plural(action.targets.length, 'file or command', 'files or commands')} often gave large results.`;
    return { ...action, targets: [], evidence, how: 'Without --redact, this names them.' };
  });
  return { ...insights, heaviest, actions };
}
