import { orElse } from '../platform/files.ts';
import type { Fields } from '../text/json-values.ts';
import type { Source } from './source.ts';

/** The records that end within the first so many bytes. None if the source cannot be read. */
export function firstRecords(source: Source, budget: number): Fields[] {
  const records: Fields[] = [];
  orElse(() => source.open().read((record) => records.push(record), { budget }), null);
  return records;
}
