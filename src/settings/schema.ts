import { isAbsolute } from 'node:path';
import * as v from 'valibot';
import { pricesFrom } from '../models/prices.ts';
import { parseCommentedJson } from '../text/commented-json.ts';
import { isFields } from '../text/json-values.ts';
import { parseSize, parseThreshold, SIZE_HINT, THRESHOLD_HINT } from './amounts.ts';

function amount<T>(parse: (value: string | number) => T | null, hint: string) {
  const message = `must be ${hint}`;
  return v.pipe(
    v.union([v.string(), v.number()], message),
    v.check((value) => parse(value) !== null, message),
    v.transform((value) => parse(value) as T),
  );
}

const anObject = v.custom<Record<string, unknown>>(isFields, 'must be an object');

function object<T extends v.ObjectEntries>(entries: T) {
  const message = (issue: v.StrictObjectIssue) =>
    issue.expected === 'never' ? `is not a setting (known here: ${Object.keys(entries).join(', ')})` : 'is missing';
  return v.pipe(anObject, v.strictObject(entries, message));
}

const PRICE_MESSAGE = 'must be a number of dollars per million tokens';
const price = v.pipe(v.number(PRICE_MESSAGE), v.finite(PRICE_MESSAGE), v.minValue(0, PRICE_MESSAGE));
const flag = v.optional(v.boolean('must be true or false'));

const limits = {
  window: v.optional(amount(parseSize, SIZE_HINT)),
  dumbZone: v.optional(amount(parseThreshold, THRESHOLD_HINT)),
  fadingZone: v.optional(amount(parseThreshold, THRESHOLD_HINT)),
};

const prices = v.pipe(
  object({
    input: price,
    output: price,
    cacheRead: v.optional(price),
    cacheWrite: v.optional(price),
    cacheWrite5m: v.optional(price),
    cacheWrite1h: v.optional(price),
  }),
  v.transform(pricesFrom),
);

/** Any id may be a gateway's, but transcripts never use a client's short names. */
const modelId = v.pipe(
  v.string(),
  v.check(
    (id) => !/^(opus|sonnet|haiku|fable)[ \d.-]*(\[1m\])?$/i.test(id),
    'must be a whole model id, such as claude-opus-5-6',
  ),
);

const GUARD_MESSAGE = 'must be a number of dollars, or false';
const FOLDER_MESSAGE = 'must be a whole path, or one that starts with ~/';
const folder = v.pipe(
  v.string(FOLDER_MESSAGE),
  v.check((path) => isAbsolute(path) || /^~[\\/]/.test(path), FOLDER_MESSAGE),
);

const schema = object({
  version: v.optional(v.literal(1, 'must be 1: this file may be from a newer ctxtop')),
  ...limits,
  ascii: flag,
  bell: flag,
  notify: flag,
  title: flag,
  mouse: flag,
  guardOver: v.optional(v.union([v.pipe(v.number(), v.minValue(0, GUARD_MESSAGE)), v.literal(false)], GUARD_MESSAGE)),
  folders: v.optional(v.pipe(anObject, v.record(v.string(), v.array(folder, 'must be a list of folders')))),
  models: v.optional(v.pipe(anObject, v.record(modelId, object({ ...limits, prices: v.optional(prices) })))),
});

export type SettingsFile = v.InferOutput<typeof schema>;

/** The settings, or what is wrong with the first faulty key. */
export function parseSettings(text: string): SettingsFile | string {
  const result = v.safeParse(schema, parseCommentedJson(text), { abortEarly: true });
  return result.success ? result.output : `${v.getDotPath(result.issues[0]) ?? 'the file'} ${result.issues[0].message}`;
}
