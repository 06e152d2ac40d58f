import { orElse } from '../../platform/files.ts';
import { countOf, type Fields, fieldsOf } from '../../text/json-values.ts';
import { abridge } from './abridge.ts';
import { rolloutSource, rolloutsNear, threadIdOf } from './paths.ts';

/** A copied usage has a new time and may stand under another turn, so only its figures show whose it is. */
export const figuresOf = (usage: Fields): string =>
  [usage.input_tokens, usage.cached_input_tokens, usage.output_tokens].map(countOf).join();

/** The figures of each request of a thread whose rollouts are kept with this one. */
export function figuresOfThread(threadId: string, near: string): Set<string> {
  const figures = new Set<string>();
  const add = ({ type, payload }: Fields) => {
    const { usage, info } = fieldsOf(payload);
    if (info || type === 'token_usage_record')
      figures.add(figuresOf(fieldsOf(usage ?? fieldsOf(info).last_token_usage)));
  };
  for (const path of rolloutsNear(near).filter((other) => other !== near && threadIdOf(other) === threadId))
    orElse(() => rolloutSource(path).open().read(add, { abridge }), null);
  return figures;
}
