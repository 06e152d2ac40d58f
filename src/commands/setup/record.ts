import { join } from 'node:path';
import * as v from 'valibot';
import { type Environment, stateFolder } from '../../platform/environment.ts';
import { Failure } from '../../platform/failure.ts';
import { parseFields } from '../../text/json-values.ts';

/** One thing that `setup` did: a value in a JSON file, or with no keys a whole file. */
const step = v.object({
  change: v.string(),
  file: v.string(),
  keys: v.array(v.string()),
  /** As they were written. Null where there was nothing. */
  before: v.nullable(v.string()),
  after: v.string(),
});

/** A stored format. A later version must still read this one. */
const schema = v.object({
  version: v.literal(1),
  steps: v.array(step),
  /** The files and folders that did not exist. */
  made: v.array(v.string()),
});

export type Step = v.InferOutput<typeof step>;
export type SetupRecord = v.InferOutput<typeof schema>;

export const recordPath = (environment: Environment): string => join(stateFolder(environment), 'setup.json');

export function parseRecord(text: string | null, path: string): SetupRecord {
  if (text === null) return { version: 1, steps: [], made: [] };
  const result = v.safeParse(schema, parseFields(text));
  if (result.success) return result.output;
  throw new Failure(`${path} is damaged, or is from a newer ctxtop; nothing was changed`);
}
