import type { Fields } from '../../text/json-values.ts';

const RESULT_HEAD =
  /^\{"type":"message","id":"([\w-]+)","parentId":"([\w-]+)","timestamp":"([\w:.+-]+)","message":\{"role":"toolResult"/;

/** Most of a session's bytes are its tools' results. A scan needs only their place in the tree. */
export function abridgeEntry(line: string): Fields | null {
  const [, id, parentId, timestamp] = RESULT_HEAD.exec(line) ?? [];
  // A line that a crash cut short ends in another way, or runs on into the next record.
  if (!id || !line.endsWith('}}') || line.includes('","parentId":"', line.indexOf('"timestamp"'))) return null;
  return { type: 'message', id, parentId, timestamp, message: { role: 'toolResult' } };
}
