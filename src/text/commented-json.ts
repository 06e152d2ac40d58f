import type { ParseError } from 'jsonc-parser';
import { parseFields } from './json-values.ts';
import { library } from './libraries.ts';

/** Parses JSON as people type it, with comments and trailing commas. An error names the line. */
export function parseCommentedJson(text: string, { isStrict = false } = {}): unknown {
  const plain = parseFields(text);
  if (plain) return plain;
  const { parse, printParseErrorCode } = library('jsonc-parser');
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, {
    allowTrailingComma: !isStrict,
    disallowComments: isStrict,
    allowEmptyContent: true,
  });
  const [first] = errors;
  if (!first) return value ?? {};
  const problem = printParseErrorCode(first.error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  throw new Error(
    `line ${text.slice(0, first.offset).split('\n').length} is not valid JSON (${/\ufffd|\0/.test(text) ? 'the file is not saved as UTF-8' : problem})`,
  );
}
