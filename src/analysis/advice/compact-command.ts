import { memoize } from '../../collections/memoize.ts';
import type { Item, Todo } from '../../session/events.ts';
import { listSome } from '../../text/format.ts';
import type { ContextOverview } from '../context.ts';
import { failingCheckOf, toolResultsOf } from '../failing-check.ts';

export const ALWAYS_KEPT = 'the current task, decisions made and next steps';
const LONGEST = 500;
const MOST_NAMED = { files: 6, todos: 3 };
const LONGEST_TODO = 70;
/** A list that the agent has not touched for this many requests was abandoned. */
const TODOS_LAST_REQUESTS = 100;
/** With no open to-do item to show otherwise, a plan is taken to be done after this many turns. */
const PLAN_LASTS_TURNS = 3;

/** Whole, inside the project, and with nothing that the client would act on, such as an @word. */
const PROJECT_FILE = /^(?![/\\~]|\w:|\.\.)(?=.{1,70}$)[\p{L}\p{N}_.+/\\()[\] -]+$/u;
const SCRATCH = /(?:^|[/\\])(?:te?mp|scratch(?:pad)?|node_modules|\.git|\.claude[/\\]plans)[/\\]|\.(?:tmp|bak|log)$/i;

/** The latest first. */
function editedFiles(done: readonly Item[]): string[] {
  const paths = done.flatMap(({ action }) =>
    action?.kind === 'edit' || action?.kind === 'write' ? action.target : [],
  );
  return [...new Set(paths.reverse())].filter((path) => PROJECT_FILE.test(path) && !SCRATCH.test(path));
}

function openTodos(done: readonly Item[], requests: number): Todo[] {
  const todos = new Map<string, Todo>();
  let touchedAt = 0;
  for (const { action, since } of done) {
    if (!action?.todos) continue;
    if (action.todos.isWhole) todos.clear();
    for (const { id, title, isOpen } of action.todos.items)
      if (id) todos.set(id, { id, title: title ?? todos.get(id)?.title, isOpen: isOpen ?? todos.get(id)?.isOpen });
    touchedAt = since;
  }
  return touchedAt < requests - TODOS_LAST_REQUESTS ? [] : [...todos.values()].filter(({ isOpen }) => isOpen);
}

function isPlanInForce(results: readonly Item[], { requests }: ContextOverview, hasOpenTodos: boolean): boolean {
  const plan = results.findLast(({ action }) => action?.kind === 'plan');
  if (!plan || plan.hasFailed) return false;
  return hasOpenTodos || (requests.at(-1)?.turn ?? 0) - (requests[plan.since - 1]?.turn ?? 0) < PLAN_LASTS_TURNS;
}

const titlesOf = (todos: readonly Todo[]) =>
  todos.flatMap(({ title }) =>
    title && title.length <= LONGEST_TODO && !/[…@]|\/tmp\//.test(title) ? `"${title.replaceAll('"', "'")}"` : [],
  );

/** What the summary must keep, on one line. The model has the conversation, so this names only what the transcript proves. */
export const compactInstructions = memoize((context: ContextOverview): string => {
  const results = toolResultsOf(context);
  const done = results.filter(({ hasFailed }) => !hasFailed);
  const [files, todos] = [editedFiles(done), openTodos(done, context.requests.length)];
  const [titles, failing] = [titlesOf(todos), failingCheckOf(context)];
  const hasPlan = isPlanInForce(results, context, todos.length > 0);
  const textWith = (fileCount: number) => {
    const named = titles.slice(0, Math.min(MOST_NAMED.todos, fileCount - 1));
    const keep = [
      ALWAYS_KEPT,
      hasPlan && 'the approved plan',
      todos.length > 0 && `the open to-do items${named.length ? `, such as ${named.join(', ')}` : ''}`,
      failing && `why "${failing.name}" fails`,
      files.length > 0 && `what was changed in ${listSome(files, fileCount)}`,
    ];
    return `Keep ${keep.filter(Boolean).join('; ')}. Drop other tool output that can be fetched again.`;
  };
  const room = LONGEST - context.inputs.policy.commands.compact.length - 1;
  let count = MOST_NAMED.files;
  while (count > 1 && textWith(count).length > room) count--;
  return textWith(count);
});

export function compactCommand(context: ContextOverview): string {
  const { compact, takesInstructions } = context.inputs.policy.commands;
  return takesInstructions ? `${compact} ${compactInstructions(context)}` : compact;
}
