import { basename, dirname, join } from 'node:path';
import { filesUnder, namesIn, readFieldsIfAny } from '../../platform/files.ts';
import { jsonLines } from '../../sources/json-lines.ts';
import { textOf } from '../../text/json-values.ts';
import { toLabel } from '../../text/plain-text.ts';
import type { SessionPlace, SubagentKey } from '../harness.ts';

export const isAgentFile = (name: string): boolean => name.startsWith('agent-') && name.endsWith('.jsonl');

export const SIDE_CALLS_FILE = 'calls.jsonl.record';
export const sideCallsOf = ({ key }: SessionPlace): string =>
  join(key.replace(/\.jsonl$/, ''), 'subagents', 'model-calls', SIDE_CALLS_FILE);

const agentFilesUnder = (sessionFolder: string): string[] => filesUnder(join(sessionFolder, 'subagents'), isAgentFile);

function titleOf(path: string): string | undefined {
  const meta = readFieldsIfAny(path.replace(/\.jsonl$/, '.meta.json'));
  return toLabel([meta?.agentType, meta?.description].map(textOf).filter(Boolean).join(': ')) || undefined;
}

export function subagentsOf({ id, key: path }: SessionPlace): SubagentKey[] {
  if (isAgentFile(basename(path))) return [];
  const folder = dirname(path);
  // Clients before 2.1 kept them beside their parents, with nothing in the name to say whose they are.
  const beside = namesIn(folder)
    .filter(isAgentFile)
    .map((name) => join(folder, name))
    .filter((file) => jsonLines(file).recordAt(0)?.sessionId === id);
  return [...agentFilesUnder(path.replace(/\.jsonl$/, '')), ...beside].map((file) => ({
    id: basename(file, '.jsonl'),
    key: file,
    title: () => titleOf(file),
  }));
}
