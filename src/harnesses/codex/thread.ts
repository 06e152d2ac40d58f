import { type Fields, fieldsOf, textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';

const spawnOf = (meta: Fields) => fieldsOf(fieldsOf(fieldsOf(meta.source).subagent).thread_spawn);

/** The thread that started this one as its subagent. */
export function parentOf(meta: Fields): string | undefined {
  if (!fieldsOf(meta.source).subagent) return undefined;
  return toLabel(textOf(spawnOf(meta).parent_thread_id ?? meta.parent_thread_id ?? meta.session_id)) || 'unknown';
}

export function subagentTitle(meta: Fields): string {
  const { agent_nickname, agent_role, agent_path } = spawnOf(meta);
  return toLabel(
    [agent_nickname, agent_role, textOf(agent_path).split('/').at(-1)].map(textOf).filter(Boolean).join(': '),
  );
}

/** The thread that an event says this one has started. */
export function spawnedIn(event: Fields): string {
  const { type, kind, agent_thread_id } = fieldsOf(event.item);
  const id =
    event.type === 'collab_agent_spawn_end'
      ? event.new_thread_id
      : type === 'SubAgentActivity' && kind === 'started' && agent_thread_id;
  return toLabel(textOf(id));
}
