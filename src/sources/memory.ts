import type { Fields } from '../text/json-values.ts';
import type { Source } from './source.ts';

/** Records that were never on disk, such as the demo's. The list may grow; a record's position is its index. */
export function memorySource(key: string, records: readonly Fields[]): Source {
  return {
    key,
    watched: [],
    stamp: () => ({ token: String(records.length), size: records.length, modifiedAt: 0, createdAt: 0 }),
    recordAt: (index) => records[index] ?? null,
    open(bookmark) {
      let next = Number(bookmark ?? 0);
      return {
        progress: 1,
        damagedRecords: 0,
        remainder: 'none',
        bookmark: () => next,
        read(onRecord) {
          const start = next;
          for (; next < records.length; next++) onRecord(records[next] as Fields, next);
          return next > start ? 'appended' : 'unchanged';
        },
      };
    },
  };
}
