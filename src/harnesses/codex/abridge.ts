import type { Fields } from '../../text/json-values.ts';

const HEAD =
  /^\{"timestamp":"([\w:.+-]+)",(?:"ordinal":(\d+),)?"type":"(response_item|event_msg)","payload":\{"type":"(\w+)"/;
const BULKY_ITEM = /^(?:function_call|custom_tool_call)(?:_output)?$|^reasoning$/;
const BULKY_EVENT = /_end$|^(?:item_completed|agent_message|agent_reasoning|user_message)$/;

/** Most of a rollout's bytes are calls, outputs, reasoning and their copies for the UI. A scan needs only their kind. */
export function abridge(line: string): Fields | null {
  const [, timestamp, ordinal, type, kind = ''] = HEAD.exec(line) ?? [];
  if (!(type === 'response_item' ? BULKY_ITEM : BULKY_EVENT).test(kind)) return null;
  // The scanner reads the record of a subagent's start.
  if (kind === 'collab_agent_spawn_end' || (kind === 'item_completed' && line.includes('SubAgentActivity')))
    return null;
  // A line that a crash cut short ends in another way, or runs on into the next record.
  if (!line.endsWith('}}') || line.includes('{"timestamp":', 1)) return null;
  const call_id = kind.endsWith('_call') && line.includes('"call_id":') ? '' : undefined;
  return { timestamp, ordinal: ordinal && Number(ordinal), type, payload: { type: kind, call_id } };
}
