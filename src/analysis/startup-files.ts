import { type Entry, sumTokens } from '../session/ledger/entries.ts';
import { estimateBy } from '../tokens/estimate.ts';

/** An instruction file that is known, from the disk, to be part of an unrecorded start-up payload. */
export interface StartupFile {
  label: string;
  path: string;
  tokens: number;
}

/** Names those files in the start-up remainder. If they would not fit in it, they are not what was sent. */
export function withStartupFiles(entries: readonly Entry[], files: readonly StartupFile[] = []): readonly Entry[] {
  const index = files.length ? entries.findIndex(({ item }) => item.category === 'startup') : -1;
  const remainder = entries[index];
  if (!remainder || remainder.tokens <= sumTokens(files)) return entries;
  const named = files.map(({ label, path, tokens }): Entry => {
    const owners = [{ key: `memory:${path}`, share: 1 }];
    return {
      item: {
        id: `startup:${label}`,
        category: 'memory',
        label,
        estimate: estimateBy(() => tokens),
        position: -1,
        since: 0,
        owners,
      },
      tokens,
      isExact: false,
    };
  });
  return entries.toSpliced(index, 1, { ...remainder, tokens: remainder.tokens - sumTokens(files) }, ...named);
}
