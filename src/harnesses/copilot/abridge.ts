import type { Fields } from '../../text/json-values.ts';

const BULKY_HEAD = /^\{"type":"(tool\.execution_complete|tool\.execution_start|hook\.\w+|model\.\w+)","data":\{/;
const TAIL = /\}(?:,"agentId":"([\w-]+)")?,"id":"[\w-]+","timestamp":"([\w:.+-]+)","parentId":"[\w-]+"\}$/;
const LONGEST_TAIL = 240;

/** Most of a session's bytes are its tools' results, and what hooks were given. A scan needs only their kind and time. */
export function abridgeEvent(line: string): Fields | null {
  const type = BULKY_HEAD.exec(line)?.[1];
  const [, agentId, timestamp] = (type && TAIL.exec(line.slice(-LONGEST_TAIL))) || [];
  // A line that a crash cut short runs on into the next record. Early clients name a subagent only among the data.
  if (!timestamp || line.includes('","data":{', 40) || (!agentId && line.includes('"parentToolCallId"'))) return null;
  return { type, agentId, timestamp };
}
