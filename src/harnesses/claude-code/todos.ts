import type { Action, Todo } from '../../session/events.ts';
import { type Fields, fieldsOf, listOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';

const todoOf = (id: string, title: unknown, status: unknown): Todo => ({
  id,
  title: toLabel(textOf(title)) || undefined,
  isOpen: status === undefined ? undefined : status === 'pending' || status === 'in_progress',
});

/** Earlier clients write the whole list each time, and later ones a task at a time. */
export function todosSetBy(tool: string, input: Fields): Action['todos'] {
  if (tool === 'TodoWrite') {
    const items = listOf(input.todos).map(fieldsOf);
    return { isWhole: true, items: items.map(({ content, status }, index) => todoOf(String(index), content, status)) };
  }
  if (tool === 'TaskCreate') return { isWhole: false, items: [todoOf('', input.subject, 'pending')] };
  return tool === 'TaskUpdate'
    ? { isWhole: false, items: [todoOf(toLabel(String(input.taskId)), input.subject, input.status)] }
    : undefined;
}

/** A new task gets its id from its result. */
export function withTaskId(action: Action, result: string): Action {
  const id = action.tool === 'TaskCreate' ? /^Task #(\w+) created/.exec(result)?.[1] : undefined;
  return id && action.todos
    ? { ...action, todos: { isWhole: false, items: action.todos.items.map((todo) => ({ ...todo, id })) } }
    : action;
}
