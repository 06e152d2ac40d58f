import type { Harness } from '../harnesses/harness.ts';
import type { Item } from '../session/events.ts';
import type { Source } from '../sources/source.ts';
import type { Fields } from '../text/json-values.ts';
import { withoutControls } from '../text/plain-text.ts';
import { recordAt } from './itemising.ts';

const LONGEST_PREVIEW = 400_000;

function textsOf({ id, position }: Item, record: Fields, harness: Harness): readonly string[] | undefined {
  const aspect = /^(system$|tool:)/.test(id) ? 'preamble' : undefined;
  const parts = harness.createItemiser().partsOf(record, { type: 'content', position, time: 0, aspect }, '');
  return [...parts.conversation, ...(parts.system ?? []), ...(parts.tools ?? [])].find((part) => part.id === id)?.texts;
}

/** An item's text, from its record: the harness's itemiser takes the record apart once more, and we keep the piece. */
export function previewOf(item: Item, harness: Harness, source: Source): string {
  if (item.position < 0)
    return 'The transcript has no text for this. Its size was worked out from the usage that the provider reported.';
  const record = recordAt(harness, source, item);
  const texts = record && (textsOf(item, record, harness) ?? (item.isOpaque ? [] : null));
  if (!texts) return 'Its record is no longer where it was: the file has changed or gone.';
  const text = texts.join('\n');
  if (!text.trim())
    return 'The transcript has no text for this: it is an image, a loaded schema or encrypted thinking.';
  const lines = text.slice(0, LONGEST_PREVIEW).replaceAll('\t', '  ').split(/\r?\n/).map(withoutControls);
  return [
    ...lines,
    ...(text.length > LONGEST_PREVIEW ? [`… and ${text.length - LONGEST_PREVIEW} more characters`] : []),
  ].join('\n');
}
