import { type Fields, textOf } from '../../text/json-values.ts';
import { shortPath, toLabel } from '../../text/plain-text.ts';
import { commandLabel } from './command-label.ts';

const PATH_KEYS = ['file_path', 'notebook_path', 'absolute_path', 'filePath'];
const KEYS = [
  ...PATH_KEYS,
  'command',
  'cmd',
  'pattern',
  'url',
  'query',
  'skill',
  'name',
  'description',
  'subject',
  'task_name',
  'dir_path',
  'path',
];
const SIGN_IN = /\/\/\S*@/;
/** A long run of letters and digits, as a webhook's address ends with. */
const TOKEN_IN_PATH = /(?<=\w\/)(?=[^/]*(?::|[A-Za-z\d]{20}))[^/]+/g;
const FROM_FIRST_VALUE = /(?:["'`=:$]|(?<=\b(?:identified by|password|auth) )).*/is;
const NAMED_SECRET =
  /((?:key|token|secret|pass\w{0,4}|auth\w{0,9})["']?(?:=|: ?(?:Bearer |Basic )?)["']?|Bearer )[^\s"']+/gi;

/** What a tool call is about, from its arguments. A server's query may be SQL, so it ends before its first value. */
export function subjectOf(input: Fields, cwd: string, isMcp: boolean): string {
  const key = KEYS.find((own) => textOf(input[own])) ?? '';
  const text = textOf(input[key]);
  if (key === 'command' || key === 'cmd') return toLabel(commandLabel(text));
  if (/path$/i.test(key)) return toLabel(shortPath(text, cwd));
  if (key === 'url')
    return toLabel(
      text
        .slice(0, 1000)
        .replace(/[?#].*/s, '')
        .replace(SIGN_IN, '//')
        .replace(TOKEN_IN_PATH, '…'),
    );
  if (key === 'query' && isMcp) return toLabel(text.slice(0, 600).replace(FROM_FIRST_VALUE, '…'));
  return text && toLabel(text.slice(0, 600).replace(NAMED_SECRET, '$1…'));
}

/** The first file that a patch in OpenAI's format changes. The patch may be inside JSON or a script. */
export const patchedFile = (patch: string): string | undefined =>
  /\*\*\* (?:Update|Add|Delete) File: (.{1,400}?)(?:\\n|$)/m.exec(patch)?.[1];
