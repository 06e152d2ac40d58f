import { memoize } from '../../collections/memoize.ts';
import type { Item } from '../../session/events.ts';
import { listSome } from '../../text/format.ts';
import { toLabel } from '../../text/plain-text.ts';
import { largestGroups } from '../breakdown.ts';
import type { ContextOverview } from '../context.ts';
import { deadWeightOf } from '../dead-weight.ts';

const FILES_NAMED = 5;
const RECENT_REQUESTS = 40;
/** With these, exit 1 only means "not found" or "different". */
const ANSWERS_BY_FAILING = /^(grep|rg|diff|cmp|test|ls|which|find) /;
/** "Yes", "go on" and "do that" steer a task; they do not state one. */
const SHORTEST_GOAL = 25;

/** The client would attach a file for an @word, so none is left. */
const quoted = (text: string, length: number) =>
  `"${toLabel(text.replace(/(^|\s)@+/g, '$1').replaceAll('"', "'"), length)}"`;

const plainOrQuoted = (name: string) => (/^[\w./\\-]+$/.test(name) ? name : quoted(name, 80));
const listed = (names: readonly string[], most: number) => listSome(names.map(plainOrQuoted), most);

/** A pasted log is long and thick with marks and digits. */
function statesGoal(prompt: string): boolean {
  const clutter = prompt.replace(/https?:\S+|[\p{L}\p{M}\s.,'?]/gu, '').length / prompt.length;
  return prompt.length >= SHORTEST_GOAL && clutter < (prompt.endsWith('…') ? 0.05 : 0.2);
}

function goalOf(items: readonly Item[], title: string): string {
  const prompts = items.filter((item) => item.opensTurn).map((item) => item.label);
  return prompts.findLast(statesGoal) || title || (prompts.at(-1) ?? '');
}

/** The latest command that failed and has not passed since, unless the work has long moved on. */
function failingCommand(results: readonly Item[], requests: number): string | undefined {
  const passed = new Set<number | undefined>();
  for (const { action, hasFailed, since } of results.toReversed()) {
    if (since < requests - RECENT_REQUESTS) break;
    if (action?.kind !== 'command' || !action.target || ANSWERS_BY_FAILING.test(action.target)) continue;
    if (!hasFailed) passed.add(action.digest);
    else if (!passed.has(action.digest)) return action.target;
  }
  return undefined;
}

/** The harness's compact command, with instructions written for this session, on one line. */
export const compactCommand = memoize((context: ContextOverview): string => {
  const { compact, takesInstructions } = context.inputs.policy.commands;
  if (!takesInstructions) return compact;
  const items = [...context.entries, ...(context.isMeasured ? context.moment.pending : [])].map((entry) => entry.item);
  const results = items.filter((item) => item.category === 'toolResults');
  const edited = results.flatMap(({ action, hasFailed }) =>
    !hasFailed && action?.target && (action.kind === 'edit' || action.kind === 'write') ? [action.target] : [],
  );
  const [goal, failing] = [goalOf(items, context.title), failingCommand(results, context.requests.length)];
  const keep = [
    `the current goal${goal && ` (${quoted(goal, 140)})`}`,
    ...(edited.length ? [`the edits to ${listed([...new Set(edited.reverse())], FILES_NAMED)}`] : []),
    ...(failing ? [`why ${quoted(failing, 70)} fails`] : []),
    'decisions made and next steps',
  ];
  const stale = largestGroups(
    deadWeightOf(context).entries.filter(({ item }) => item.action?.kind === 'read' && !item.hasFailed),
  );
  const staleFiles = stale.slice(0, 2).map(({ label }) => label.replace(/^\S+ /, ''));
  const drop = `${staleFiles.length ? `old copies of ${listed(staleFiles, 2)}, ` : ''}file contents that can be read again, and old command output`;
  return `${compact} Keep ${keep.join('; ')}. Drop ${drop}.`;
});
