import type { SessionRef } from '../harnesses/harness.ts';
import { recordAt } from '../reading/itemising.ts';
import type { IndexEntry } from './index/entry.ts';

/** A title is conversation text, so the index keeps only its place, and the scanner is shown that record again. */
export function readTitle(
  { harness, key }: SessionRef,
  { identity: { titleAt } }: Pick<IndexEntry, 'identity'>,
): string {
  const record = titleAt && recordAt(harness, harness.sourceOf(key), titleAt);
  let title = '';
  if (record)
    harness
      .createScanner((event) => {
        if (event.type === 'title') title = event.title;
      }, null)
      .read(record, titleAt.position);
  return title;
}
